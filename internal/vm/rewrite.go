package vm

func (t *Thread) rewrite() (resumption, error) { panic("not written") }
