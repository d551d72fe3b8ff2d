package random

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
)

// operation is code that pops its operands and pushes a result. Both random trees and probes are made of these.
type operation struct {
	step     bytecode.Step // that the first instruction is rewritten to, where a probe may ask for it
	text     string
	operands []operand
	result   kind
}

// operand is what an operation pops. Its recipes are patterns that give it a value which rarely makes the
// operation throw; by default any value will do.
type operand struct {
	kind    kind
	recipes []string
	strict  bool // any other value would be unsafe, or make JVMs differ
}

func operands(kinds ...kind) (list []operand) {
	for _, k := range kinds {
		list = append(list, operand{kind: k.widened()})
	}
	return list
}

func strict(k kind, recipes ...string) operand { return operand{k, recipes, true} }

// mostly returns recipes of which one in sixteen is the second.
func mostly(usual []string, rare string) []string {
	return append(slices.Repeat(usual, 15/len(usual)), rare)
}

func index() operand {
	return operand{kind: "I", recipes: mostly([]string{"{I}, iconst_3, iand", "iconst_0", "iconst_3"}, "{I}")}
}

func length() operand {
	return strict("I", mostly([]string{"{I}, iconst_3, iand, iconst_4, iadd", "iconst_4", "bipush 9"}, "{I}, bipush 70, irem")...)
}

// family groups operations, so that each program can favour some.
type family int

const (
	arithmetic family = iota
	arrayAccess
	fieldAccess
	objects
	library
	handles
	unsafeAccess
	onlyInProbes
	numFamilies
)

type catalogue struct {
	byResult [numFamilies]map[kind][]operation
	byStep   map[bytecode.Step][]operation
}

var theCatalogue = sync.OnceValue(func() *catalogue {
	c := &catalogue{byStep: map[bytecode.Step][]operation{}}
	for f := range c.byResult {
		c.byResult[f] = map[kind][]operation{}
	}
	c.addArithmetic()
	c.addArrays()
	c.addFields()
	c.addObjects()
	c.addLibrary()
	c.addUnsafe()
	return c
})

func (c *catalogue) add(f family, step bytecode.Step, result kind, text string, pops ...operand) {
	o := operation{step, text, pops, result.widened()}
	c.byResult[f][o.result] = append(c.byResult[f][o.result], o)
	c.byStep[step] = append(c.byStep[step], o)
}

func step(action bytecode.Op, length uint8) bytecode.Step {
	return bytecode.Step{Action: action, Length: length}
}

// noStep is for an operation that no probe asks for.
var noStep bytecode.Step

func (c *catalogue) addArithmetic() {
	c.add(onlyInProbes, step(bytecode.Nop, 1), void, "nop")
	c.add(onlyInProbes, step(bytecode.AconstNull, 1), null, "aconst_null")
	for op := bytecode.Lconst0; op <= bytecode.Dconst1; op++ {
		c.add(onlyInProbes, step(op, 1), kind(op.Info().Pushes), op.String())
	}
	for op := bytecode.Iadd; op <= bytecode.Dcmpg; op++ {
		if op == bytecode.Iinc {
			continue
		}
		var pops []operand
		for _, letter := range op.Info().Pops {
			pops = append(pops, operand{kind: kind(letter)})
		}
		if op.Info().Flags&bytecode.CanThrow != 0 {
			k := pops[1].kind
			pops[1].recipes = mostly([]string{fmt.Sprintf("{%s}, %sconst_1, %[2]sor", k, k.prefix()), "{divisor " + string(k) + "}"}, "{"+string(k)+"}")
		}
		c.add(arithmetic, step(op, 1), kind(op.Info().Pushes), op.String(), pops...)
	}
}

func (c *catalogue) addArrays() {
	for _, k := range arrays {
		element, array := k[1:], operand{kind: k}
		n := bytecode.Op(strings.Index("ilfdabcs", element.elementPrefix()))
		c.add(arrayAccess, step(bytecode.Iaload+n, 1), element, element.elementPrefix()+"aload", array, index())
		c.add(arrayAccess, step(bytecode.Iastore+n, 1), void, element.elementPrefix()+"astore", array, index(), operands(element)[0])
		c.add(objects, step(bytecode.Arraylength, 1), "I", "arraylength", array)
		if element.isReference() {
			c.add(objects, step(bytecode.FastNewarray, 3), k, "anewarray "+element.class(), length())
		} else {
			c.add(objects, step(bytecode.FastNewarray, 2), k, fmt.Sprint("newarray ", 4+strings.Index("ZCFDBSIJ", string(element))), length())
		}
		c.add(library, noStep, k, "invokevirtual "+k.class()+".clone:()Ljava/lang/Object;, checkcast "+k.class(), array)
		small := strict("I", "iconst_0", "iconst_1", "iconst_2", "{I}, iconst_1, iand")
		c.add(library, step(bytecode.FastArraycopy, 3), void,
			"invokestatic java/lang/System.arraycopy:(Ljava/lang/Object;ILjava/lang/Object;II)V", array, small, array, small, index())
	}
	c.add(objects, step(bytecode.Multianewarray, 4), "[[I", "multianewarray [[I 2", length(), length())
}

func (c *catalogue) addFields() {
	for _, k := range fieldKinds() {
		for _, name := range []string{plainField, volatileField, staticField, staticVolatile, constantField} {
			flags, suffix, holder := fieldFlags(name), "field", operands(self)
			access := bytecode.Access{Type: k.basic(), Volatile: flags.IsVolatile()}
			if flags.IsStatic() {
				access.Holder, suffix, holder = bytecode.OfClass, "static", nil
			}
			suffix += " R." + name + ":" + k.descriptor()
			c.add(fieldAccess, step(access.Op(), 3), k, "get"+suffix, holder...)
			if access.Put = true; !flags.IsFinal() {
				c.add(fieldAccess, step(access.Op(), 3), void, "put"+suffix, slices.Concat(holder, operands(k))...)
			}
		}
	}
	for _, field := range []struct {
		kind kind
		name string
	}{{"I", "Node.id:I"}, {node, "Node.next:LNode;"}} {
		c.add(objects, noStep, field.kind, "getfield "+field.name, operands(node)...)
		c.add(objects, noStep, void, "putfield "+field.name, operands(node, field.kind)...)
	}
}

func (c *catalogue) addObjects() {
	anything := operand{kind: object}
	for _, k := range references() {
		c.add(objects, step(bytecode.FastCheckcast, 3), k, "checkcast "+k.class(), operand{kind: k})
	}
	for _, k := range []kind{node, "[N", "[I"} {
		c.add(objects, noStep, k, "checkcast "+k.class(), anything)
	}
	c.add(objects, step(bytecode.FastCheckcast, 3), node, "checkcast Node$Leaf", operands(node)...)
	c.add(objects, noStep, object, "checkcast Shape", operands(node)...)
	for _, class := range []string{"Node", "Node$Leaf", "Node$Bud", "R", "Shape", "java/lang/Cloneable", "[I", "[LShape;", "[Ljava/lang/Object;"} {
		c.add(objects, step(bytecode.FastInstanceof, 3), "I", "instanceof "+class, anything)
	}
	for _, class := range nodeClasses {
		c.add(objects, noStep, node, "invokespecial "+class+".<init>:(I)V", strict("I", "new "+class+", dup, {straight I}"))
	}
	c.add(objects, noStep, self, "new R, dup, invokespecial R.<init>:()V")
	c.add(objects, noStep, object, "new java/lang/Object, dup, invokespecial java/lang/Object.<init>:()V")
	for range 2 { // calls that select are as many as the casts
		for _, m := range []string{"rank:()I", "inherited:(J)J", "choose:(LNode;I)LNode;", "locked:(I)I", "scale:(DI)D"} {
			c.addCall(objects, noStep, "invokevirtual Node."+m, node)
		}
		c.addCall(objects, step(bytecode.FastInvokeinterface, 3), "invokevirtual Node.twice:(I)I", node)
		c.addCall(objects, noStep, "invokeinterface Shape.twice:(I)I 2", node)
		c.addCall(objects, noStep, "invokeinterface Shape.scale:(DI)D 4", node)
	}
	c.addCall(objects, noStep, "invokeinterface Shape.equals:(Ljava/lang/Object;)Z 2", node)

	const getClass = ".getClass:()Ljava/lang/Class;"
	c.add(objects, noStep, object, "invokeinterface Shape"+getClass+" 1", operands(node)...)
	c.add(objects, step(bytecode.FastGetClass, 3), object, "invokevirtual java/lang/Object"+getClass, anything)
	c.add(objects, step(bytecode.FastIsInstance, 3), "I", "invokevirtual java/lang/Class.isInstance:(Ljava/lang/Object;)Z",
		strict(object, "{O}, invokevirtual java/lang/Object"+getClass, "ldc class:Shape", "ldc class:Node$Leaf"), anything)
	text := strict(object, mostly([]string{"ldc string:Latin1é", "ldc string:UTF16€"}, "aconst_null")...)
	c.add(library, step(bytecode.FastStringLength, 3), "I", "invokevirtual java/lang/String.length:()I", text)
	c.add(library, step(bytecode.FastStringCharAt, 3), "I", "invokevirtual java/lang/String.charAt:(I)C", text,
		strict("I", "{I}, bipush 7, iand", "{I}, bipush 9, irem"))
	c.add(library, step(bytecode.FastIdentityHashCode, 3), "I",
		"invokestatic java/lang/System.identityHashCode:(Ljava/lang/Object;)I, swap, invokevirtual java/lang/Object.hashCode:()I, isub",
		strict(node, "{N}, dup"))
	c.add(library, step(bytecode.FastCurrentThread, 3), object, "invokestatic java/lang/Thread.currentThread:()Ljava/lang/Thread;")

	c.add(onlyInProbes, step(bytecode.FastNew, 3), newSelf, "new R")
	c.add(onlyInProbes, step(bytecode.FastObjectInit, 3), void, "invokespecial java/lang/Object.<init>:()V", operands(newObject)...)
	c.add(onlyInProbes, step(bytecode.Monitorenter, 1), void, "monitorenter", anything)
	c.add(onlyInProbes, step(bytecode.Monitorexit, 1), void, "monitorexit", anything)
}

// addCall adds an invoke, and reads the operands and the result from its descriptor.
func (c *catalogue) addCall(f family, step bytecode.Step, text string, pops ...kind) {
	descriptor := strings.Fields(text[strings.IndexByte(text, '('):])[0]
	for parameter := range classfile.Parameters(descriptor) {
		pops = append(pops, kindOf(parameter))
	}
	c.add(f, step, kindOf(classfile.ReturnType(descriptor)), text, operands(pops...)...)
}

func (c *catalogue) addLibrary() {
	// T stands for each of the kinds in turn, and W for its wrapper class.
	for _, group := range []struct {
		kinds   []kind
		methods string
	}{
		{numbers, "Math.min:(TT)T Math.max:(TT)T Math.abs:(T)T W.compare:(TT)I"},
		{numbers[:2], `W.numberOfLeadingZeros:(T)I W.numberOfTrailingZeros:(T)I W.bitCount:(T)I W.reverseBytes:(T)T W.reverse:(T)T
			W.rotateLeft:(TI)T W.rotateRight:(TI)T W.highestOneBit:(T)T W.signum:(T)I W.compareUnsigned:(TT)I
			W.remainderUnsigned:(TT)T Math.floorMod:(TT)T Math.addExact:(TT)T`},
		{[]kind{"J"}, "Math.multiplyHigh:(JJ)J Math.round:(D)J Math.round:(F)I Math.floor:(D)D Math.ceil:(D)D Math.rint:(D)D"},
	} {
		for _, k := range group.kinds {
			wrapper := strings.Replace(k.title(), "Int", "Integer", 1)
			for m := range strings.FieldsSeq(group.methods) {
				name, descriptor, _ := strings.Cut(strings.Replace(m, "W.", wrapper+".", 1), ":")
				c.addCall(library, noStep, "invokestatic java/lang/"+name+":"+strings.ReplaceAll(descriptor, "T", string(k)))
			}
		}
	}
	c.addCall(library, step(bytecode.FastSqrt, 3), "invokestatic java/lang/Math.sqrt:(D)D")
	c.addCall(library, step(bytecode.FastIntBitsToFloat, 3), "invokestatic java/lang/Float.intBitsToFloat:(I)F")
	c.addCall(library, step(bytecode.FastLongBitsToDouble, 3), "invokestatic java/lang/Double.longBitsToDouble:(J)D")
	c.add(library, step(bytecode.FastFloatToRawIntBits, 3), "I", "invokestatic java/lang/Float.floatToRawIntBits:(F)I",
		strict("F", "{F}, invokestatic Sink.canonical:(F)F", "{I}, i2f"))
	c.add(library, step(bytecode.FastDoubleToRawLongBits, 3), "J", "invokestatic java/lang/Double.doubleToRawLongBits:(D)J",
		strict("D", "{D}, invokestatic Sink.canonical:(D)D", "{J}, l2d"))
	for m := range strings.FieldsSeq(`rank:(LNode;)I scale:(LNode;DI)D max:(I)I leaf:(I)LNode; addToId:(LNode;I)I exchange:([JIJ)J
		lambda:(IJ)J pair:(IJ)J charAt:(I)I setCharAt:(II)I box:(I)Ljava/lang/Object;`) {
		c.addCall(handles, noStep, "invokestatic Library."+m)
	}
}

const (
	unsafeClass = "jdk/internal/misc/Unsafe"
	unsafeField = "R.unsafe:L" + unsafeClass + ";"
)

// addUnsafe adds accesses to the first four elements of arrays, which HotSpot lays out as this VM does.
func (c *catalogue) addUnsafe() {
	const arrayBase = 16
	unsafe := strict(object, "getstatic "+unsafeField)
	for _, array := range arrays[:len(arrays)-1] {
		k, name := array[1:], array[1:].title()
		descriptor, cast := k.descriptor(), ""
		if k.isReference() {
			name, descriptor, cast = "Reference", object.descriptor(), ", checkcast "+k.class()
		}
		shift := k.basic().Shift()
		// Storing to the last element throws where the access would be out of bounds, or put the wrong class in the array.
		place := []operand{
			unsafe,
			strict(array, fmt.Sprintf("{%s}, dup, iconst_3, %s, %sastore", array, k.input(), k.elementPrefix())),
			strict("J", fmt.Sprint("ldc2_w long:", arrayBase+1<<shift),
				fmt.Sprintf("{I}, iconst_3, iand, bipush %d, ishl, bipush %d, iadd, i2l", shift, arrayBase)),
		}
		value := operands(k)[0]
		if k.isReference() {
			place[1].recipes = []string{"{[N}, dup, iconst_3, new Node, dup, iconst_1, invokespecial Node.<init>:(I)V, aastore"}
		} else if k.basic() < bytecode.TInt {
			value = strict("I", "{I}, "+map[kind]string{"Z": "iconst_1, iand", "B": "i2b", "C": "i2c", "S": "i2s"}[k])
		}
		add := func(action bytecode.Op, result kind, method, returns string, values ...operand) {
			text := fmt.Sprintf("invokevirtual %s.%s:(Ljava/lang/Object;J%s)%s", unsafeClass, method, strings.Repeat(descriptor, len(values)), returns)
			c.add(unsafeAccess, step(action, 3), result, text, slices.Concat(place, values)...)
		}
		for _, ordering := range []string{"", "Volatile"} {
			access := bytecode.Access{Holder: bytecode.OfUnsafe, Type: k.basic(), Volatile: ordering != ""}
			add(access.Op(), k, "get"+name+ordering, descriptor+cast)
			access.Put = true
			add(access.Op(), void, "put"+name+ordering, "V", value)
		}
		if n := slices.Index([]kind{"I", "J", node}, k); n >= 0 {
			add(bytecode.FastCompareAndSetInt+bytecode.Op(n), "Z", "compareAndSet"+name, "Z", value, value)
			add(bytecode.FastCompareAndExchangeInt+bytecode.Op(n), k, "compareAndExchange"+name, descriptor+cast, value, value)
		}
	}
	c.add(unsafeAccess, step(bytecode.FastFullFence, 3), void, "invokevirtual "+unsafeClass+".fullFence:()V", unsafe)
}
