package amd64

import "jvm.example/jvm/internal/bytecode"

// A test adds this file to package amd64, with go build -overlay, to get a VM whose f2l is wrong.
func init() {
	theTable()[bytecode.F2l].generate = func(t *templates) {
		t.pop(ftos)
		t.pushConstant(ltos, 7)
	}
}
