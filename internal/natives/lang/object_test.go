package lang

import (
	"testing"

	"jvm.example/jvm/internal/meta"
)

func TestCloneableIsDecidedWithoutFollowingEveryPath(t *testing.T) {
	for _, top := range []string{"java/lang/Cloneable", "java/io/Serializable"} {
		level := []*meta.Class{{Name: top}}
		for range 64 { // each interface extends both of those above it
			level = []*meta.Class{{Interfaces: level}, {Interfaces: level}}
		}
		class := &meta.Class{Super: &meta.Class{Interfaces: level}}
		if got, want := isCloneable(class), top == "java/lang/Cloneable"; got != want {
			t.Errorf("below %s: got %t, want %t", top, got, want)
		}
	}
}
