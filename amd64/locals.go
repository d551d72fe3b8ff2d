package amd64

// iload, lload, fload, dload, aload: ... → ..., value
func (t *templates) load(s tosState) {
	t.transition(vtos, s)
	t.loadLocal(s)
}

// istore, lstore, fstore, dstore, astore: ..., value → ...
func (t *templates) storeTo(s tosState) {
	t.transition(s, vtos)
	t.storeLocal(s)
}

// iinc: ... → ...
func (t *templates) iinc() {
	t.transition(vtos, vtos)
	t.incrementLocal(t.cell(1))
}
