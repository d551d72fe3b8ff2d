package bytecode

// step is a Step as a constant: the action, and below it three bits for the length.
type step uint16

// fusedSequences lists the runs of instructions that get a form of their own, so that they cost one dispatch.
// The return of a method that holds locks is one too.
func fusedSequences() [][]Step {
	common := commonSequences()
	list, steps := make([][]Step, 0, MaxForms-NumActions), make([]Step, 0, len(common)*MaxSteps)
	for ret := FastIreturn; ret <= FastSreturn; ret++ {
		list = append(list, []Step{{FastUnlockMethod, 0}, {ret, 1}}, []Step{{FastCheckLocks, 0}, {ret, 1}})
	}
	for _, sequence := range common {
		start := len(steps)
		for _, s := range sequence {
			if s != 0 {
				steps = append(steps, Step{Op(s >> 3), uint8(s & 7)})
			}
		}
		list = append(list, steps[start:])
	}
	return list
}

// commonSequences returns the sequences that save the most dispatches in real programs, the most often run first.
// They halve the dispatches of compilers, databases, servers and language runtimes alike. A step that calls,
// returns or always jumps can only be the last. The zero engine is generated from this list.
func commonSequences() [][MaxSteps]step {
	// The first form of each row of accesses, as Access.Op numbers them.
	const (
		getfield         = firstAccess + 0*Op(TVoid)
		putfield         = firstAccess + 1*Op(TVoid)
		getfieldVolatile = firstAccess + 2*Op(TVoid)
		getstatic        = firstAccess + 4*Op(TVoid)
	)
	// A name that ends in N stands for the spellings of one byte, as iloadN does for iload_0 to iload_3.
	const (
		aaload            = step(Aaload)<<3 | 1
		aastore           = step(Aastore)<<3 | 1
		aconstNull        = step(AconstNull)<<3 | 1
		agetfield         = step(getfield+Op(TReference))<<3 | 3
		agetfieldVolatile = step(getfieldVolatile+Op(TReference))<<3 | 3
		agetstatic        = step(getstatic+Op(TReference))<<3 | 3
		aldc              = step(FastAldc)<<3 | 2
		aload             = step(FastAload)<<3 | 2
		aloadN            = step(FastAload)<<3 | 1
		aputfield         = step(putfield+Op(TReference))<<3 | 3
		areturn           = step(FastAreturn)<<3 | 1
		arraylength       = step(Arraylength)<<3 | 1
		astore            = step(FastAstore)<<3 | 2
		astoreN           = step(FastAstore)<<3 | 1
		baload            = step(Baload)<<3 | 1
		bastore           = step(Bastore)<<3 | 1
		bgetfield         = step(getfield+Op(TByte))<<3 | 3
		bipush            = step(FastIconst)<<3 | 2
		caload            = step(Caload)<<3 | 1
		checkcast         = step(FastCheckcast)<<3 | 3
		creturn           = step(FastCreturn)<<3 | 1
		dadd              = step(Dadd)<<3 | 1
		dgetfield         = step(getfield+Op(TDouble))<<3 | 3
		dload             = step(FastDload)<<3 | 2
		dmul              = step(Dmul)<<3 | 1
		dstore            = step(FastDstore)<<3 | 2
		dsub              = step(Dsub)<<3 | 1
		dup               = step(Dup)<<3 | 1
		dupX1             = step(DupX1)<<3 | 1
		i2b               = step(I2b)<<3 | 1
		i2c               = step(I2c)<<3 | 1
		i2l               = step(I2l)<<3 | 1
		iadd              = step(Iadd)<<3 | 1
		iaload            = step(Iaload)<<3 | 1
		iand              = step(Iand)<<3 | 1
		iastore           = step(Iastore)<<3 | 1
		iconstN           = step(FastIconst)<<3 | 1
		idiv              = step(Idiv)<<3 | 1
		ifAcmpeq          = step(FastIfAcmpeq)<<3 | 3
		ifAcmpne          = step(FastIfAcmpne)<<3 | 3
		ifIcmpeq          = step(FastIfIcmpeq)<<3 | 3
		ifIcmpge          = step(FastIfIcmpge)<<3 | 3
		ifIcmpgt          = step(FastIfIcmpgt)<<3 | 3
		ifIcmple          = step(FastIfIcmple)<<3 | 3
		ifIcmplt          = step(FastIfIcmplt)<<3 | 3
		ifIcmpne          = step(FastIfIcmpne)<<3 | 3
		ifeq              = step(FastIfeq)<<3 | 3
		ifge              = step(FastIfge)<<3 | 3
		ifgt              = step(FastIfgt)<<3 | 3
		ifle              = step(FastIfle)<<3 | 3
		iflt              = step(FastIflt)<<3 | 3
		ifne              = step(FastIfne)<<3 | 3
		ifnonnull         = step(FastIfnonnull)<<3 | 3
		ifnull            = step(FastIfnull)<<3 | 3
		igetfield         = step(getfield+Op(TInt))<<3 | 3
		igetfieldVolatile = step(getfieldVolatile+Op(TInt))<<3 | 3
		igetstatic        = step(getstatic+Op(TInt))<<3 | 3
		iinc              = step(FastIinc)<<3 | 3
		ildc              = step(FastIldc)<<3 | 2
		iload             = step(FastIload)<<3 | 2
		iloadN            = step(FastIload)<<3 | 1
		imul              = step(Imul)<<3 | 1
		ineg              = step(Ineg)<<3 | 1
		instanceof        = step(FastInstanceof)<<3 | 3
		invokedirect      = step(FastInvokedirect)<<3 | 3
		invokeinterface   = step(FastInvokeinterface)<<3 | 5
		invokestatic      = step(FastInvokestatic)<<3 | 3
		invokevirtual     = step(FastInvokevirtual)<<3 | 3
		ior               = step(Ior)<<3 | 1
		iputfield         = step(putfield+Op(TInt))<<3 | 3
		ireturn           = step(FastIreturn)<<3 | 1
		ishl              = step(Ishl)<<3 | 1
		ishr              = step(Ishr)<<3 | 1
		istore            = step(FastIstore)<<3 | 2
		istoreN           = step(FastIstore)<<3 | 1
		isub              = step(Isub)<<3 | 1
		iushr             = step(Iushr)<<3 | 1
		ixor              = step(Ixor)<<3 | 1
		jump              = step(FastGoto)<<3 | 3
		l2i               = step(L2i)<<3 | 1
		ladd              = step(Ladd)<<3 | 1
		laload            = step(Laload)<<3 | 1
		land              = step(Land)<<3 | 1
		lcmp              = step(Lcmp)<<3 | 1
		lconst0           = step(Lconst0)<<3 | 1
		lconst1           = step(Lconst1)<<3 | 1
		lgetfield         = step(getfield+Op(TLong))<<3 | 3
		lgetstatic        = step(getstatic+Op(TLong))<<3 | 3
		lldc              = step(FastLldc)<<3 | 3
		lload             = step(FastLload)<<3 | 2
		lloadN            = step(FastLload)<<3 | 1
		lmul              = step(Lmul)<<3 | 1
		lputfield         = step(putfield+Op(TLong))<<3 | 3
		lreturn           = step(FastLreturn)<<3 | 1
		lshl              = step(Lshl)<<3 | 1
		lshr              = step(Lshr)<<3 | 1
		lstore            = step(FastLstore)<<3 | 2
		lushr             = step(Lushr)<<3 | 1
		newObject         = step(FastNew)<<3 | 3
		objectInit        = step(FastObjectInit)<<3 | 3
		pop               = step(Pop)<<3 | 1
		sipush            = step(FastIconst)<<3 | 3
		vreturn           = step(FastReturn)<<3 | 1
		zgetfield         = step(getfield+Op(TBoolean))<<3 | 3
		zgetstatic        = step(getstatic+Op(TBoolean))<<3 | 3
		zputfield         = step(putfield+Op(TBoolean))<<3 | 3
		zreturn           = step(FastZreturn)<<3 | 1
	)
	return [][MaxSteps]step{
		{aloadN, invokedirect}, {iinc, jump}, {aloadN, igetfield}, {aloadN, iloadN}, {aloadN, invokevirtual},
		{aloadN, agetfield}, {aloadN, aloadN, aputfield}, {aload, dgetfield}, {iload, iloadN}, {aloadN, areturn},
		{aloadN, iload, aaload}, {iload, iload, ifIcmpge}, {aloadN, invokestatic}, {lstore, iinc, jump}, {iconstN, zreturn},
		{iload, iloadN, ifIcmpge}, {iadd, istore, jump}, {aloadN, iload, iconstN}, {aloadN, aloadN}, {iloadN, iconstN, isub},
		{iload, iloadN, ifIcmpgt}, {iloadN, ifne}, {newObject, dup}, {aloadN, checkcast},
		{aloadN, agetfield, aloadN, igetfield}, {iloadN, invokestatic}, {aloadN, iload, baload}, {iloadN, ireturn},
		{aloadN, agetfield, areturn}, {astoreN, aloadN}, {iloadN, iloadN}, {zgetstatic, ifeq, aloadN, bgetfield},
		{aloadN, aloadN, invokedirect}, {aloadN, objectInit}, {aloadN, ifnonnull}, {istoreN, iloadN}, {dmul, dload},
		{iloadN, bipush}, {aloadN, agetfield, arraylength}, {aloadN, dup, igetfield}, {lstore, lload}, {istore, iload},
		{aloadN, iloadN, iinc}, {aload, dup, dgetfield}, {aloadN, agetfield, iloadN}, {agetstatic, invokestatic},
		{astore, aload}, {aloadN, iload}, {aloadN, invokeinterface}, {ifeq, aloadN, agetfield}, {ladd, lldc},
		{aloadN, instanceof, ifeq}, {aloadN, agetfield, ifnonnull}, {iconstN, jump}, {aloadN, agetfield, ifnull},
		{iload, iloadN, ifIcmpge, lload}, {iloadN, jump}, {iload, laload}, {iload, laload, lmul}, {iconstN, istore},
		{ifne, iconstN, jump}, {aloadN, agetfield, agetfield}, {i2l, ladd}, {dmul, dadd}, {aloadN, igetfield, ireturn},
		{iadd, ireturn}, {iloadN, iconstN, isub, invokestatic}, {zgetstatic, ifne}, {aloadN, arraylength},
		{iloadN, iconstN, imul}, {aload, iload, aaload, astore}, {aloadN, iloadN, iputfield, vreturn},
		{iloadN, iloadN, ifIcmpge}, {iloadN, invokedirect}, {aloadN, agetfield, astoreN}, {aload, agetfield}, {iloadN, iload},
		{aloadN, aloadN, agetfield}, {iloadN, iloadN, invokestatic}, {aloadN, iconstN}, {iconstN, isub},
		{aloadN, agetfield, iload}, {iloadN, iadd}, {iload, iload}, {iloadN, iconstN}, {aload, iload},
		{aloadN, agetfield, invokedirect}, {aloadN, iloadN, invokedirect}, {iloadN, iloadN, ifIcmplt}, {aloadN, ifnull},
		{iloadN, bipush, iushr}, {iloadN, iflt, iloadN}, {aloadN, aloadN, invokevirtual}, {iloadN, iconstN, ifIcmpge},
		{aloadN, igetfield, aloadN, igetfield}, {iconstN, ireturn}, {iload, iadd, baload}, {aloadN, iloadN, iloadN},
		{aloadN, agetfield, invokestatic}, {sipush, iand}, {aloadN, agetfield, astore}, {aloadN, zgetfield, ifeq},
		{baload, sipush, iand, i2c}, {iloadN, isub}, {iloadN, aloadN, arraylength}, {istoreN, iinc, jump},
		{aloadN, agetfieldVolatile}, {iload, iadd}, {iload, bipush}, {istore, iloadN}, {aloadN, igetfield, istoreN},
		{aloadN, aloadN, aputfield, vreturn}, {iadd, istoreN}, {ishr, ireturn}, {dload, dload}, {aloadN, igetfield, iconstN},
		{dsub, dstore}, {aloadN, aloadN, igetfield}, {aloadN, agetfield, igetfield}, {aloadN, iloadN, iputfield},
		{ifIcmpge, aloadN, iloadN, baload}, {aload, igetfield}, {iconstN, iadd}, {baload, sipush, iand},
		{aloadN, agetfield, aloadN, agetfield}, {iconstN, istoreN}, {aloadN, objectInit, vreturn}, {aloadN, igetfield, i2l},
		{dup, istore}, {aloadN, bgetfield}, {iloadN, iloadN, agetstatic}, {iloadN, aloadN, arraylength, invokestatic},
		{ladd, lstore}, {ifeq, iconstN, jump}, {aload, invokevirtual}, {aloadN, agetfield, iloadN, aaload}, {ladd, lreturn},
		{aload, iload, iinc}, {aloadN, agetfield, invokevirtual}, {iaload, i2l, lldc, land}, {aload, checkcast},
		{istore, bipush, iloadN, imul}, {aload, instanceof, ifeq}, {aloadN, aload}, {iloadN, ifeq},
		{astoreN, aloadN, ifnonnull}, {aload, aload}, {aload, invokedirect}, {istore, iload, iload}, {lload, bipush},
		{iload, iconstN}, {aloadN, arraylength, ifIcmplt}, {iload, ifeq}, {iadd, istore}, {dupX1, iconstN, iadd, iputfield},
		{iconstN, iadd, iputfield}, {agetstatic, iloadN}, {iinc, iload}, {dup, astoreN, ifnull}, {aloadN, iconstN, iputfield},
		{aloadN, iloadN, iconstN, iadd}, {iloadN, aloadN, igetfield}, {iload, invokestatic}, {aloadN, lloadN}, {aloadN, bipush},
		{aloadN, aloadN, invokestatic}, {astore, aload, ifnull}, {aloadN, aconstNull}, {aload, areturn},
		{istore, iload, bipush}, {iloadN, iloadN, iloadN, invokestatic}, {aloadN, aloadN, iloadN}, {iloadN, ifge},
		{aloadN, iload, invokedirect}, {aloadN, aconstNull, aputfield}, {astoreN, aloadN, ifnull}, {aload, invokeinterface},
		{aloadN, iloadN, invokevirtual}, {aload, ifnull}, {aloadN, agetfield, iconstN}, {aloadN, aloadN, ifAcmpne},
		{aloadN, lgetfield}, {checkcast, areturn}, {lload, lload}, {aconstNull, areturn}, {lldc, land}, {iloadN, ifIcmpne},
		{aloadN, checkcast, astoreN}, {iload, iadd, iload, isub}, {istore, iload, iconstN}, {iload, ifne},
		{agetstatic, ifAcmpeq}, {iconstN, invokedirect}, {iloadN, ifIcmpge}, {aloadN, iconstN, zputfield}, {lloadN, lldc, lcmp},
		{iloadN, iconstN, ishl, istoreN}, {iand, ireturn}, {aloadN, aldc}, {aloadN, aload, aputfield},
		{iconstN, iadd, invokestatic}, {i2b, bastore}, {lconst1, ladd}, {ishl, ior}, {bipush, lshl}, {aconstNull, aconstNull},
		{imul, ireturn}, {aconstNull, astore}, {aloadN, iload, aaload, astore}, {agetstatic, areturn}, {istore, jump},
		{aload, arraylength}, {checkcast, astoreN}, {aloadN, ifnull, aloadN, aloadN}, {istore, aloadN, agetfield, iload},
		{istore, aloadN, iload}, {aloadN, aloadN, aloadN, aloadN}, {lload, bipush, lushr}, {iand, ifeq},
		{ifIcmplt, iloadN, igetstatic, ifIcmpgt}, {aloadN, iloadN, invokestatic}, {aloadN, agetfield, invokeinterface},
		{iload, bipush, iand}, {iloadN, iloadN, ifIcmpgt}, {aload, iload, invokevirtual}, {lload, ladd, lstore}, {ifeq, iload},
		{lload, l2i, iastore}, {dup, istoreN}, {iconstN, ifIcmpne}, {astore, jump}, {iload, ireturn}, {iadd, i2l, ladd},
		{iconstN, lshl}, {dup, astoreN}, {lload, aload, aload}, {istoreN, iloadN, bipush},
		{aloadN, agetfield, arraylength, ifIcmpge}, {lconst0, lcmp}, {iaload, ireturn}, {iputfield, vreturn},
		{iconstN, invokestatic}, {aloadN, checkcast, invokedirect}, {aloadN, checkcast, agetfield, areturn}, {bipush, lshr},
		{aloadN, zgetfield, ifne}, {aloadN, igetfield, ifIcmplt}, {iastore, iinc, jump}, {aloadN, dup, lgetfield},
		{lloadN, lloadN}, {aloadN, igetfield, bipush}, {aloadN, iconstN, invokedirect}, {aloadN, aloadN, lloadN},
		{aload, iloadN, iinc}, {iconstN, iushr}, {aloadN, agetstatic}, {iload, i2b, bastore}, {iloadN, ifle},
		{iload, invokevirtual}, {dup, astore, ifnonnull}, {iloadN, iload, ifIcmpge}, {aloadN, jump}, {lcmp, ifle}, {lcmp, ifgt},
		{iload, isub}, {zgetstatic, ifeq}, {ior, ireturn}, {aloadN, agetfieldVolatile, areturn},
		{agetstatic, aloadN, invokedirect}, {bipush, iushr}, {aloadN, iloadN, iloadN, invokestatic}, {aload, iloadN},
		{aload, ifnonnull}, {aloadN, astoreN}, {agetstatic, ifAcmpne}, {agetstatic, aloadN, iloadN}, {istore, iload, sipush},
		{iloadN, aloadN, igetfield, ifIcmpge}, {aloadN, aloadN, aloadN, invokedirect}, {iloadN, iadd, ireturn},
		{iload, invokedirect}, {iloadN, iand}, {aloadN, agetfield, iloadN, iconstN}, {ishl, aloadN, iloadN}, {iconstN, iand},
		{aloadN, aastore}, {iload, aloadN, arraylength, ifIcmpge}, {aloadN, igetfield, invokestatic},
		{baload, sipush, iand, igetstatic}, {iloadN, i2l}, {istore, iload, iflt}, {aloadN, aloadN, iconstN},
		{newObject, dup, iloadN, invokedirect}, {iload, aloadN, igetfield}, {pop, aloadN, areturn},
		{iloadN, iloadN, iconstN, isub}, {iloadN, iconstN, idiv}, {aloadN, iloadN, invokeinterface}, {iconstN, imul},
		{iaload, istore, iload}, {aload, iconstN}, {ixor, ireturn}, {astoreN, aloadN, agetfield},
		{aloadN, aload, invokevirtual}, {astore, agetstatic}, {iconstN, ishl}, {lloadN, l2i},
		{iload, ifIcmpne, aloadN, agetfield}, {istore, iconstN, istore}, {dup, astore, ifnull}, {iload, iand}, {pop, vreturn},
		{iloadN, iconstN, ishl}, {iloadN, iflt, iloadN, iloadN}, {aloadN, aloadN, iloadN, invokedirect},
		{aloadN, lgetfield, lreturn}, {aloadN, agetfield, aloadN, invokedirect}, {iloadN, ildc, iand},
		{aloadN, aloadN, agetfield, aputfield}, {aloadN, agetstatic, ifAcmpne}, {iloadN, bipush, ifIcmpeq},
		{iloadN, iconstN, ifIcmpne}, {aloadN, igetfield, iload, isub}, {aloadN, agetfield, aloadN, invokevirtual},
		{isub, istoreN, iloadN}, {iloadN, sipush}, {iload, iaload}, {aloadN, agetfield, iloadN, invokevirtual},
		{aloadN, aloadN, checkcast, invokedirect}, {newObject, dup, invokedirect}, {aloadN, aload, invokedirect},
		{aloadN, iload, iinc}, {iloadN, aloadN, igetfield, ifIcmplt}, {bastore, iinc, jump}, {ishr, istoreN, iloadN},
		{aloadN, arraylength, istoreN}, {aconstNull, astoreN}, {checkcast, invokedirect}, {agetstatic, aloadN, lgetstatic},
		{istoreN, iloadN, ildc, iand}, {aloadN, aloadN, aloadN, invokeinterface}, {istore, iload, ifge}, {aputfield, vreturn},
		{astore, aload, ifnonnull}, {dup, astore, aloadN, ifAcmpeq}, {lloadN, invokestatic}, {istore, aload, iload},
		{aloadN, checkcast, invokestatic}, {iloadN, invokevirtual}, {dup, astoreN, agetfield, astoreN},
		{aloadN, igetfieldVolatile}, {iconstN, iadd, dupX1, iputfield}, {aaload, areturn}, {iloadN, bipush, ifIcmpne},
		{aloadN, iconstN, invokevirtual}, {lloadN, lconst0, lcmp}, {iload, i2b, bastore, jump},
		{i2l, igetstatic, lshl, igetstatic}, {iloadN, isub, ifle}, {pop, jump}, {lputfield, vreturn}, {dupX1, aputfield},
		{ifeq, aloadN, agetfield, agetfield}, {iloadN, bipush, ifIcmple}, {iloadN, istoreN}, {bipush, ifIcmpne},
		{iload, bipush, ifIcmpne}, {aloadN, ifAcmpne}, {aloadN, ifnull, aloadN, invokevirtual}, {dup, igetfield},
		{iaload, istoreN}, {aloadN, ifAcmpeq}, {iloadN, i2b, bastore}, {iloadN, ildc, ifIcmplt}, {iloadN, ineg},
		{aloadN, aloadN, invokeinterface}, {dup, iconstN}, {iloadN, iastore}, {aloadN, iload, iconstN, isub}, {iloadN, ildc},
		{aloadN, zgetfield, zreturn}, {aloadN, iload, invokevirtual}, {aloadN, aloadN, ifAcmpeq}, {dup, astoreN, ifnonnull},
		{istore, iinc, jump}, {bipush, isub}, {aloadN, iload, invokestatic}, {lloadN, bipush, lushr}, {dupX1, iputfield},
		{iputfield, aloadN, areturn}, {iload, iflt}, {dup, istore, ifle}, {aload, invokestatic},
		{newObject, dup, aloadN, invokedirect}, {iadd, invokestatic}, {ifIcmplt, iload, bipush, ifIcmpgt},
		{bipush, iload, imul}, {sipush, iadd, aaload, areturn}, {ishl, ior, i2c, creturn}, {bipush, iushr, ixor},
		{astoreN, aloadN, instanceof, ifeq}, {iload, iloadN, i2b, ifIcmpne}, {iload, iastore, iload}, {iloadN, i2c, istoreN},
		{aloadN, aloadN, aconstNull, invokevirtual},
		{iinc, iinc, jump}, {iload, caload}, {iloadN, caload}, // the last two are HotSpot's fast_icaload
	}
}
