package bytecode

// fusedSequences lists the runs of instructions that get a form of their own, so that they cost one dispatch.
// A step that calls, returns or always jumps can only be the last.
func fusedSequences() [][]Op {
	var list [][]Op
	// each adds prefix followed by each of the endings.
	each := func(prefix []Op, endings ...Op) {
		for _, last := range endings {
			list = append(list, append(prefix[:len(prefix):len(prefix)], last))
		}
	}
	for ret := FastIreturn; ret <= FastSreturn; ret++ {
		list = append(list, []Op{FastUnlockMethod, ret}, []Op{FastCheckLocks, ret})
	}
	compares := []Op{FastIfIcmpeq, FastIfIcmpne, FastIfIcmplt, FastIfIcmpge, FastIfIcmpgt, FastIfIcmple}
	getInt, getRef := Get(TInt), Get(TReference)

	each([]Op{FastIload}, FastIload, FastIconst, Caload, Iaload, Baload, Aaload, Iadd, Isub, FastIfeq, FastIfne, FastIreturn)
	each([]Op{FastIload, FastIload}, compares...)
	each([]Op{FastIload, FastIconst}, Iadd, Isub, Iand, FastIfIcmpne, FastIfIcmpge)
	each([]Op{FastIconst}, compares...)
	each([]Op{FastIconst}, Iadd, Isub, Iand, Ishl, Ishr, Iushr, FastIstore)
	each([]Op{FastAload}, FastAload, FastIload, getInt, getRef, Get(TLong), Get(TDouble), Get(TBoolean), Get(TByte),
		Arraylength, FastIfnull, FastIfnonnull, FastAreturn, FastInvokevirtual, FastInvokedirect, FastInvokestatic, FastCheckcast)
	each([]Op{FastAload, FastIload}, Iaload, Baload, Aaload, Daload)
	each([]Op{FastAload, FastAload}, getInt, getRef, Put(TReference))
	each([]Op{FastAload, getInt}, FastIreturn)
	each([]Op{FastAload, getRef}, FastAreturn, FastIload, FastAload, FastAstore)
	each([]Op{FastAstore}, FastAload)
	each([]Op{FastIstore}, FastIload, FastAload)
	each([]Op{FastDload}, FastDload, Dmul)
	each([]Op{FastLload}, FastLload)
	each([]Op{Iadd}, FastIstore)
	each([]Op{FastIinc}, FastGoto)
	each([]Op{Lcmp}, FastIfeq, FastIfne, FastIflt, FastIfge, FastIfgt, FastIfle)
	each([]Op{FastNew}, Dup)
	return list
}
