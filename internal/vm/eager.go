package vm

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/meta"
)

// RewriteAll leaves a method as it would be once each of its instructions had run, for a tool to look at.
// That initialises the classes which it uses. An instruction that cannot be resolved stays slow.
func (t *Thread) RewriteAll(m *meta.Method) error {
	if err := t.Initialize(m.Class); err != nil {
		return err
	}
	if err := t.prepare(m); err != nil || m.Kind == meta.Native {
		return err
	}
	code := m.Body().Bytecode
	for bci := 0; bci < len(code); bci += bytecode.Length(code, bci) {
		if !loadCell(&t.Cells(m)[bci]).Op().IsSlow() {
			continue
		}
		in, scope := bytecode.Decode(code, bci), t.OpenScope()
		if fast, err := t.fastForm(m, in); err == nil && !fast.waits {
			t.rewriting.Lock()
			if r := (rewriter{t, m, t.Cells(m)}); r.cells[bci].Op().IsSlow() {
				r.rewriteRun(in, fast)
			}
			t.rewriting.Unlock()
		}
		t.CloseScope(scope)
	}
	return t.Exited()
}
