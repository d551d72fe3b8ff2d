package random

import (
	"bytes"
	"strings"
	"testing"

	"jvm.example/jvm/internal/classfile"
)

func TestProgramsDependOnlyOnTheirNumbers(t *testing.T) {
	for index := range uint64(50) {
		class := func(seed uint64) []byte {
			classes := Generate(seed, index).Classes()
			return classes[len(classes)-1].Bytes()
		}
		if first := class(1); !bytes.Equal(first, class(1)) || bytes.Equal(first, class(2)) {
			t.Fatalf("program %d does not follow its seed", index)
		}
	}
}

func TestProgramsAreWellFormed(t *testing.T) {
	for index := range uint64(1000) {
		p := Generate(3, index)
		for _, class := range p.Classes() {
			file, err := classfile.Parse(class.Bytes())
			if err == nil {
				err = file.Check(version, false)
			}
			if err != nil {
				t.Fatalf("program %d: %v\n%s", index, err, p.Listing())
			}
		}
	}
}

func TestShrinkingKeepsOnlyWhatMatters(t *testing.T) {
	for _, instruction := range []string{"ldiv", "dup_x1", "tableswitch", "monitorenter", "fastore"} {
		holds := func(p *Program) bool { return strings.Contains(p.Listing(), " "+instruction) }
		p := Generate(1, 0)
		for index := uint64(1); !holds(p); index++ {
			p = Generate(1, index)
		}
		if p.Shrink(holds); !holds(p) || strings.Count(p.Listing(), "\n") > 40 {
			t.Errorf("shrinking to %s leaves\n%s", instruction, p.Listing())
		}
	}
}
