package bytecode

// Info is one row of the opcode table.
type Info struct {
	Name   string
	Length uint8 // in bytes, with the opcode; 0 where it varies
	Format Format
	// Pops and Pushes list the values taken from and left on the operand stack, bottom first, as the
	// letters I, J, F, D, A (reference) and R (return address). See VariableEffect.
	Pops, Pushes string
	Flags        Flags
}

// Format is the layout of an instruction's operands.
type Format uint8

// The operand formats.
const (
	NoOperands     Format = iota
	ByteValue             // signed byte
	ShortValue            // signed short
	LocalIndex            // local index: a byte, or two after wide
	ImplicitLocal         // none: the local index is part of the opcode
	LocalIncrement        // local index and signed constant: a byte each, or two each after wide
	PoolByte              // one-byte pool index
	PoolIndex             // two-byte pool index
	InterfaceCall         // pool index, argument slots, zero
	DynamicCall           // pool index, two zeros
	PoolDimensions        // pool index, number of dimensions
	ArrayType             // primitive type code
	Branch                // two-byte offset
	WideBranch            // four-byte offset
	JumpTable             // padding, default, low, high, offsets
	MatchTable            // padding, default, count, pairs of key and offset
	WidePrefix            // another instruction, with wider operands
)

// Flags are the properties of an opcode.
type Flags uint16

// The opcode properties.
const (
	CanThrow       Flags = 1 << iota // may throw because of its operands, or while linking
	Branches                         // has a single branch target
	NoFallThrough                    // control never passes straight to the next instruction
	Returns                          // leaves the method normally
	Invokes                          // calls a method
	ReadsLocal                       // reads a local variable
	WritesLocal                      // writes a local variable
	VariableEffect                   // Pops and Pushes do not tell all: the operands or the stack decide
)

var standard = [NumStandard]Info{
	Nop:             {"nop", 1, NoOperands, "", "", 0},
	AconstNull:      {"aconst_null", 1, NoOperands, "", "A", 0},
	IconstM1:        {"iconst_m1", 1, NoOperands, "", "I", 0},
	Iconst0:         {"iconst_0", 1, NoOperands, "", "I", 0},
	Iconst1:         {"iconst_1", 1, NoOperands, "", "I", 0},
	Iconst2:         {"iconst_2", 1, NoOperands, "", "I", 0},
	Iconst3:         {"iconst_3", 1, NoOperands, "", "I", 0},
	Iconst4:         {"iconst_4", 1, NoOperands, "", "I", 0},
	Iconst5:         {"iconst_5", 1, NoOperands, "", "I", 0},
	Lconst0:         {"lconst_0", 1, NoOperands, "", "J", 0},
	Lconst1:         {"lconst_1", 1, NoOperands, "", "J", 0},
	Fconst0:         {"fconst_0", 1, NoOperands, "", "F", 0},
	Fconst1:         {"fconst_1", 1, NoOperands, "", "F", 0},
	Fconst2:         {"fconst_2", 1, NoOperands, "", "F", 0},
	Dconst0:         {"dconst_0", 1, NoOperands, "", "D", 0},
	Dconst1:         {"dconst_1", 1, NoOperands, "", "D", 0},
	Bipush:          {"bipush", 2, ByteValue, "", "I", 0},
	Sipush:          {"sipush", 3, ShortValue, "", "I", 0},
	Ldc:             {"ldc", 2, PoolByte, "", "", CanThrow | VariableEffect},
	LdcW:            {"ldc_w", 3, PoolIndex, "", "", CanThrow | VariableEffect},
	Ldc2W:           {"ldc2_w", 3, PoolIndex, "", "", CanThrow | VariableEffect},
	Iload:           {"iload", 2, LocalIndex, "", "I", ReadsLocal},
	Lload:           {"lload", 2, LocalIndex, "", "J", ReadsLocal},
	Fload:           {"fload", 2, LocalIndex, "", "F", ReadsLocal},
	Dload:           {"dload", 2, LocalIndex, "", "D", ReadsLocal},
	Aload:           {"aload", 2, LocalIndex, "", "A", ReadsLocal},
	Iload0:          {"iload_0", 1, ImplicitLocal, "", "I", ReadsLocal},
	Iload1:          {"iload_1", 1, ImplicitLocal, "", "I", ReadsLocal},
	Iload2:          {"iload_2", 1, ImplicitLocal, "", "I", ReadsLocal},
	Iload3:          {"iload_3", 1, ImplicitLocal, "", "I", ReadsLocal},
	Lload0:          {"lload_0", 1, ImplicitLocal, "", "J", ReadsLocal},
	Lload1:          {"lload_1", 1, ImplicitLocal, "", "J", ReadsLocal},
	Lload2:          {"lload_2", 1, ImplicitLocal, "", "J", ReadsLocal},
	Lload3:          {"lload_3", 1, ImplicitLocal, "", "J", ReadsLocal},
	Fload0:          {"fload_0", 1, ImplicitLocal, "", "F", ReadsLocal},
	Fload1:          {"fload_1", 1, ImplicitLocal, "", "F", ReadsLocal},
	Fload2:          {"fload_2", 1, ImplicitLocal, "", "F", ReadsLocal},
	Fload3:          {"fload_3", 1, ImplicitLocal, "", "F", ReadsLocal},
	Dload0:          {"dload_0", 1, ImplicitLocal, "", "D", ReadsLocal},
	Dload1:          {"dload_1", 1, ImplicitLocal, "", "D", ReadsLocal},
	Dload2:          {"dload_2", 1, ImplicitLocal, "", "D", ReadsLocal},
	Dload3:          {"dload_3", 1, ImplicitLocal, "", "D", ReadsLocal},
	Aload0:          {"aload_0", 1, ImplicitLocal, "", "A", ReadsLocal},
	Aload1:          {"aload_1", 1, ImplicitLocal, "", "A", ReadsLocal},
	Aload2:          {"aload_2", 1, ImplicitLocal, "", "A", ReadsLocal},
	Aload3:          {"aload_3", 1, ImplicitLocal, "", "A", ReadsLocal},
	Iaload:          {"iaload", 1, NoOperands, "AI", "I", CanThrow},
	Laload:          {"laload", 1, NoOperands, "AI", "J", CanThrow},
	Faload:          {"faload", 1, NoOperands, "AI", "F", CanThrow},
	Daload:          {"daload", 1, NoOperands, "AI", "D", CanThrow},
	Aaload:          {"aaload", 1, NoOperands, "AI", "A", CanThrow},
	Baload:          {"baload", 1, NoOperands, "AI", "I", CanThrow},
	Caload:          {"caload", 1, NoOperands, "AI", "I", CanThrow},
	Saload:          {"saload", 1, NoOperands, "AI", "I", CanThrow},
	Istore:          {"istore", 2, LocalIndex, "I", "", WritesLocal},
	Lstore:          {"lstore", 2, LocalIndex, "J", "", WritesLocal},
	Fstore:          {"fstore", 2, LocalIndex, "F", "", WritesLocal},
	Dstore:          {"dstore", 2, LocalIndex, "D", "", WritesLocal},
	Astore:          {"astore", 2, LocalIndex, "A", "", WritesLocal},
	Istore0:         {"istore_0", 1, ImplicitLocal, "I", "", WritesLocal},
	Istore1:         {"istore_1", 1, ImplicitLocal, "I", "", WritesLocal},
	Istore2:         {"istore_2", 1, ImplicitLocal, "I", "", WritesLocal},
	Istore3:         {"istore_3", 1, ImplicitLocal, "I", "", WritesLocal},
	Lstore0:         {"lstore_0", 1, ImplicitLocal, "J", "", WritesLocal},
	Lstore1:         {"lstore_1", 1, ImplicitLocal, "J", "", WritesLocal},
	Lstore2:         {"lstore_2", 1, ImplicitLocal, "J", "", WritesLocal},
	Lstore3:         {"lstore_3", 1, ImplicitLocal, "J", "", WritesLocal},
	Fstore0:         {"fstore_0", 1, ImplicitLocal, "F", "", WritesLocal},
	Fstore1:         {"fstore_1", 1, ImplicitLocal, "F", "", WritesLocal},
	Fstore2:         {"fstore_2", 1, ImplicitLocal, "F", "", WritesLocal},
	Fstore3:         {"fstore_3", 1, ImplicitLocal, "F", "", WritesLocal},
	Dstore0:         {"dstore_0", 1, ImplicitLocal, "D", "", WritesLocal},
	Dstore1:         {"dstore_1", 1, ImplicitLocal, "D", "", WritesLocal},
	Dstore2:         {"dstore_2", 1, ImplicitLocal, "D", "", WritesLocal},
	Dstore3:         {"dstore_3", 1, ImplicitLocal, "D", "", WritesLocal},
	Astore0:         {"astore_0", 1, ImplicitLocal, "A", "", WritesLocal},
	Astore1:         {"astore_1", 1, ImplicitLocal, "A", "", WritesLocal},
	Astore2:         {"astore_2", 1, ImplicitLocal, "A", "", WritesLocal},
	Astore3:         {"astore_3", 1, ImplicitLocal, "A", "", WritesLocal},
	Iastore:         {"iastore", 1, NoOperands, "AII", "", CanThrow},
	Lastore:         {"lastore", 1, NoOperands, "AIJ", "", CanThrow},
	Fastore:         {"fastore", 1, NoOperands, "AIF", "", CanThrow},
	Dastore:         {"dastore", 1, NoOperands, "AID", "", CanThrow},
	Aastore:         {"aastore", 1, NoOperands, "AIA", "", CanThrow},
	Bastore:         {"bastore", 1, NoOperands, "AII", "", CanThrow},
	Castore:         {"castore", 1, NoOperands, "AII", "", CanThrow},
	Sastore:         {"sastore", 1, NoOperands, "AII", "", CanThrow},
	Pop:             {"pop", 1, NoOperands, "", "", VariableEffect},
	Pop2:            {"pop2", 1, NoOperands, "", "", VariableEffect},
	Dup:             {"dup", 1, NoOperands, "", "", VariableEffect},
	DupX1:           {"dup_x1", 1, NoOperands, "", "", VariableEffect},
	DupX2:           {"dup_x2", 1, NoOperands, "", "", VariableEffect},
	Dup2:            {"dup2", 1, NoOperands, "", "", VariableEffect},
	Dup2X1:          {"dup2_x1", 1, NoOperands, "", "", VariableEffect},
	Dup2X2:          {"dup2_x2", 1, NoOperands, "", "", VariableEffect},
	Swap:            {"swap", 1, NoOperands, "", "", VariableEffect},
	Iadd:            {"iadd", 1, NoOperands, "II", "I", 0},
	Ladd:            {"ladd", 1, NoOperands, "JJ", "J", 0},
	Fadd:            {"fadd", 1, NoOperands, "FF", "F", 0},
	Dadd:            {"dadd", 1, NoOperands, "DD", "D", 0},
	Isub:            {"isub", 1, NoOperands, "II", "I", 0},
	Lsub:            {"lsub", 1, NoOperands, "JJ", "J", 0},
	Fsub:            {"fsub", 1, NoOperands, "FF", "F", 0},
	Dsub:            {"dsub", 1, NoOperands, "DD", "D", 0},
	Imul:            {"imul", 1, NoOperands, "II", "I", 0},
	Lmul:            {"lmul", 1, NoOperands, "JJ", "J", 0},
	Fmul:            {"fmul", 1, NoOperands, "FF", "F", 0},
	Dmul:            {"dmul", 1, NoOperands, "DD", "D", 0},
	Idiv:            {"idiv", 1, NoOperands, "II", "I", CanThrow},
	Ldiv:            {"ldiv", 1, NoOperands, "JJ", "J", CanThrow},
	Fdiv:            {"fdiv", 1, NoOperands, "FF", "F", 0},
	Ddiv:            {"ddiv", 1, NoOperands, "DD", "D", 0},
	Irem:            {"irem", 1, NoOperands, "II", "I", CanThrow},
	Lrem:            {"lrem", 1, NoOperands, "JJ", "J", CanThrow},
	Frem:            {"frem", 1, NoOperands, "FF", "F", 0},
	Drem:            {"drem", 1, NoOperands, "DD", "D", 0},
	Ineg:            {"ineg", 1, NoOperands, "I", "I", 0},
	Lneg:            {"lneg", 1, NoOperands, "J", "J", 0},
	Fneg:            {"fneg", 1, NoOperands, "F", "F", 0},
	Dneg:            {"dneg", 1, NoOperands, "D", "D", 0},
	Ishl:            {"ishl", 1, NoOperands, "II", "I", 0},
	Lshl:            {"lshl", 1, NoOperands, "JI", "J", 0},
	Ishr:            {"ishr", 1, NoOperands, "II", "I", 0},
	Lshr:            {"lshr", 1, NoOperands, "JI", "J", 0},
	Iushr:           {"iushr", 1, NoOperands, "II", "I", 0},
	Lushr:           {"lushr", 1, NoOperands, "JI", "J", 0},
	Iand:            {"iand", 1, NoOperands, "II", "I", 0},
	Land:            {"land", 1, NoOperands, "JJ", "J", 0},
	Ior:             {"ior", 1, NoOperands, "II", "I", 0},
	Lor:             {"lor", 1, NoOperands, "JJ", "J", 0},
	Ixor:            {"ixor", 1, NoOperands, "II", "I", 0},
	Lxor:            {"lxor", 1, NoOperands, "JJ", "J", 0},
	Iinc:            {"iinc", 3, LocalIncrement, "", "", ReadsLocal | WritesLocal},
	I2l:             {"i2l", 1, NoOperands, "I", "J", 0},
	I2f:             {"i2f", 1, NoOperands, "I", "F", 0},
	I2d:             {"i2d", 1, NoOperands, "I", "D", 0},
	L2i:             {"l2i", 1, NoOperands, "J", "I", 0},
	L2f:             {"l2f", 1, NoOperands, "J", "F", 0},
	L2d:             {"l2d", 1, NoOperands, "J", "D", 0},
	F2i:             {"f2i", 1, NoOperands, "F", "I", 0},
	F2l:             {"f2l", 1, NoOperands, "F", "J", 0},
	F2d:             {"f2d", 1, NoOperands, "F", "D", 0},
	D2i:             {"d2i", 1, NoOperands, "D", "I", 0},
	D2l:             {"d2l", 1, NoOperands, "D", "J", 0},
	D2f:             {"d2f", 1, NoOperands, "D", "F", 0},
	I2b:             {"i2b", 1, NoOperands, "I", "I", 0},
	I2c:             {"i2c", 1, NoOperands, "I", "I", 0},
	I2s:             {"i2s", 1, NoOperands, "I", "I", 0},
	Lcmp:            {"lcmp", 1, NoOperands, "JJ", "I", 0},
	Fcmpl:           {"fcmpl", 1, NoOperands, "FF", "I", 0},
	Fcmpg:           {"fcmpg", 1, NoOperands, "FF", "I", 0},
	Dcmpl:           {"dcmpl", 1, NoOperands, "DD", "I", 0},
	Dcmpg:           {"dcmpg", 1, NoOperands, "DD", "I", 0},
	Ifeq:            {"ifeq", 3, Branch, "I", "", Branches},
	Ifne:            {"ifne", 3, Branch, "I", "", Branches},
	Iflt:            {"iflt", 3, Branch, "I", "", Branches},
	Ifge:            {"ifge", 3, Branch, "I", "", Branches},
	Ifgt:            {"ifgt", 3, Branch, "I", "", Branches},
	Ifle:            {"ifle", 3, Branch, "I", "", Branches},
	IfIcmpeq:        {"if_icmpeq", 3, Branch, "II", "", Branches},
	IfIcmpne:        {"if_icmpne", 3, Branch, "II", "", Branches},
	IfIcmplt:        {"if_icmplt", 3, Branch, "II", "", Branches},
	IfIcmpge:        {"if_icmpge", 3, Branch, "II", "", Branches},
	IfIcmpgt:        {"if_icmpgt", 3, Branch, "II", "", Branches},
	IfIcmple:        {"if_icmple", 3, Branch, "II", "", Branches},
	IfAcmpeq:        {"if_acmpeq", 3, Branch, "AA", "", Branches},
	IfAcmpne:        {"if_acmpne", 3, Branch, "AA", "", Branches},
	Goto:            {"goto", 3, Branch, "", "", Branches | NoFallThrough},
	Jsr:             {"jsr", 3, Branch, "", "R", Branches | NoFallThrough},
	Ret:             {"ret", 2, LocalIndex, "", "", ReadsLocal | NoFallThrough},
	Tableswitch:     {"tableswitch", 0, JumpTable, "I", "", NoFallThrough},
	Lookupswitch:    {"lookupswitch", 0, MatchTable, "I", "", NoFallThrough},
	Ireturn:         {"ireturn", 1, NoOperands, "I", "", Returns | NoFallThrough},
	Lreturn:         {"lreturn", 1, NoOperands, "J", "", Returns | NoFallThrough},
	Freturn:         {"freturn", 1, NoOperands, "F", "", Returns | NoFallThrough},
	Dreturn:         {"dreturn", 1, NoOperands, "D", "", Returns | NoFallThrough},
	Areturn:         {"areturn", 1, NoOperands, "A", "", Returns | NoFallThrough},
	Return:          {"return", 1, NoOperands, "", "", Returns | NoFallThrough},
	Getstatic:       {"getstatic", 3, PoolIndex, "", "", CanThrow | VariableEffect},
	Putstatic:       {"putstatic", 3, PoolIndex, "", "", CanThrow | VariableEffect},
	Getfield:        {"getfield", 3, PoolIndex, "", "", CanThrow | VariableEffect},
	Putfield:        {"putfield", 3, PoolIndex, "", "", CanThrow | VariableEffect},
	Invokevirtual:   {"invokevirtual", 3, PoolIndex, "", "", Invokes | CanThrow | VariableEffect},
	Invokespecial:   {"invokespecial", 3, PoolIndex, "", "", Invokes | CanThrow | VariableEffect},
	Invokestatic:    {"invokestatic", 3, PoolIndex, "", "", Invokes | CanThrow | VariableEffect},
	Invokeinterface: {"invokeinterface", 5, InterfaceCall, "", "", Invokes | CanThrow | VariableEffect},
	Invokedynamic:   {"invokedynamic", 5, DynamicCall, "", "", Invokes | CanThrow | VariableEffect},
	New:             {"new", 3, PoolIndex, "", "A", CanThrow},
	Newarray:        {"newarray", 2, ArrayType, "I", "A", CanThrow},
	Anewarray:       {"anewarray", 3, PoolIndex, "I", "A", CanThrow},
	Arraylength:     {"arraylength", 1, NoOperands, "A", "I", CanThrow},
	Athrow:          {"athrow", 1, NoOperands, "A", "", CanThrow | NoFallThrough},
	Checkcast:       {"checkcast", 3, PoolIndex, "A", "A", CanThrow},
	Instanceof:      {"instanceof", 3, PoolIndex, "A", "I", CanThrow},
	Monitorenter:    {"monitorenter", 1, NoOperands, "A", "", CanThrow},
	Monitorexit:     {"monitorexit", 1, NoOperands, "A", "", CanThrow},
	Wide:            {"wide", 0, WidePrefix, "", "", VariableEffect},
	Multianewarray:  {"multianewarray", 4, PoolDimensions, "", "A", CanThrow | VariableEffect},
	Ifnull:          {"ifnull", 3, Branch, "A", "", Branches},
	Ifnonnull:       {"ifnonnull", 3, Branch, "A", "", Branches},
	GotoW:           {"goto_w", 5, WideBranch, "", "", Branches | NoFallThrough},
	JsrW:            {"jsr_w", 5, WideBranch, "", "R", Branches | NoFallThrough},
}
