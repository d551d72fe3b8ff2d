package explain

import (
	"strings"
	"testing"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/jdk/jdktest"
	"jvm.example/jvm/internal/tools/style"
)

func open(t *testing.T) *Engines {
	t.Helper()
	e, err := Open(jdktest.Newest(t))
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestEveryFormAndTopicIsExplained(t *testing.T) {
	e, subjects := open(t), topicNames()
	for op := range bytecode.Op(bytecode.Forms().Len()) {
		subjects = append(subjects, op.String())
		if summary := Summary(op); !strings.HasSuffix(summary, ".") || strings.Contains(summary, "%!") || strings.Contains(summary, "  ") {
			t.Errorf("the summary of %v is %q", op, summary)
		}
		if op < bytecode.NumStandard && StackEffect(op) == "" {
			t.Errorf("%v has no effect on the stack", op)
		}
		if found, err := lookUp(op.String()); found != op || err != nil {
			t.Errorf("the name of opcode %d, %v, leads to %d (%v)", op, op, found, err)
		}
	}
	for _, subject := range subjects {
		var p Page
		if err := e.Explain(&p, subject); err != nil {
			t.Fatal(err)
		}
		if subject != "frame" && subject != "registers" && !strings.Contains(p.String(), "// bytecodeinterp/") {
			t.Errorf("%s quotes no Go:\n%s", subject, &p)
		}
	}
}

func TestLayout(t *testing.T) {
	e := open(t)
	explain := func(s style.Style, subject string) string {
		p := Page{Style: s}
		if err := e.Explain(&p, subject); err != nil {
			t.Fatal(err)
		}
		return p.String()
	}
	for _, subject := range []string{"iadd", "aastore", "invokeinterface", "method-entry"} {
		for _, width := range []int{80, 110, 200} {
			plain, coloured := explain(style.Style{Width: width}, subject), explain(style.Style{Width: width, Colour: true}, subject)
			if width >= defaultWidth && !strings.Contains(plain, " │ template") {
				t.Errorf("%s is not side by side in %d columns:\n%s", subject, width, plain)
			}
			lines := strings.Split(plain, "\n")
			if widest(lines) > width {
				t.Errorf("%s does not fit in %d columns:\n%s", subject, width, plain)
			}
			for i, line := range strings.Split(coloured, "\n") {
				if style.Length(line) != style.Length(lines[i]) {
					t.Errorf("colours move the text of %q: %q", lines[i], line)
				}
			}
		}
	}
}

func TestMistypedNames(t *testing.T) {
	for typed, want := range map[string]string{
		"iaddd":                   "Did you mean iadd?",
		"invokevirtaul":           "Did you mean invokevirtual?",
		"get_field":               "Did you mean getfield?",
		"method_entry":            "Did you mean method-entry?",
		"invoke":                  "Did you mean invokevirtual or ",
		"quux":                    `topic "quux".` + "\nRun",
		"5000":                    "there is no opcode 5000",
		strings.Repeat("i", 5000): "there is no opcode or topic",
	} {
		if _, err := lookUp(typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s gives %v, want %q", typed, err, want)
		}
	}
}
