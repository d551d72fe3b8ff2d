package unsafe

// Close frees whatever the VM's programs have left allocated. No thread of the VM may be left.
func (l *Library) Close() error { return l.allocator.memory.Close() }
