package reflect

import (
	"strings"
	"testing"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/vm"
)

func TestWidenAllowsOnlyTheConversionsOfTheLanguage(t *testing.T) {
	allowed := map[byte]string{'Z': "Z", 'B': "BSIJFD", 'C': "CIJFD", 'S': "SIJFD", 'I': "IJFD", 'J': "JFD", 'F': "FD", 'D': "D"}
	for from := range bytecode.TVoid {
		for to := range bytecode.TReference {
			_, err := widen(0, from, to)
			if want := strings.IndexByte(allowed[from.Letter()], to.Letter()) >= 0; (err == nil) != want {
				t.Errorf("%v to %v: got error %v, want allowed = %v", from, to, err, want)
			}
		}
	}
}

func TestWidenKeepsTheSignAndRoundsOnce(t *testing.T) {
	for _, test := range []struct {
		from, to    bytecode.BasicType
		value, want vm.Value
	}{
		{bytecode.TByte, bytecode.TLong, vm.Int(-2), vm.Long(-2)},
		{bytecode.TChar, bytecode.TDouble, vm.Int(0xffff), vm.Double(65535)},
		{bytecode.TInt, bytecode.TFloat, vm.Int(-16777217), vm.Float(-16777216)},
		{bytecode.TLong, bytecode.TFloat, vm.Long(1<<60 + 1<<36 + 1), vm.Float(1<<60 + 1<<37)},
		{bytecode.TFloat, bytecode.TDouble, vm.Float(-1.5), vm.Double(-1.5)},
	} {
		if got, err := widen(test.value, test.from, test.to); got != test.want || err != nil {
			t.Errorf("%v %#x to %v: got %#x, %v; want %#x", test.from, test.value, test.to, got, err, test.want)
		}
	}
}
