package bytecode

// Info returns the opcode's row of the table.
func (op Op) Info() *Info { return &standard[op] }

// String returns the opcode's mnemonic.
func (op Op) String() string { return op.Info().Name }
