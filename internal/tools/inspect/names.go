package inspect

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/meta"
)

func decode(symbol string) string { return string(utf16.Decode(classfile.DecodeUTF16(symbol))) }

// printable escapes what a terminal would act on. A class file may put nearly anything in a name.
func printable(text string) string {
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// Symbol returns a name from a class file as text.
func Symbol(symbol string) string { return printable(decode(symbol)) }

// ClassName spells a name in internal form as Java source does. A hidden class loses the address in its name.
func ClassName(name string) string {
	if strings.HasPrefix(name, "[") {
		name = classfile.SourceName(name)
	}
	if before, after, hidden := strings.Cut(name, "+0x"); hidden {
		name = before + strings.TrimLeft(after, "0123456789abcdef")
	}
	return Symbol(strings.ReplaceAll(name, "/", "."))
}

// MethodName returns a method's class, name and descriptor.
func MethodName(m *meta.Method) string {
	return ClassName(m.Class.Name) + "." + Symbol(m.Name+m.Descriptor)
}

// Instruction spells an instruction of a method, with its constants looked up.
func Instruction(m *meta.Method, in bytecode.Instruction) string {
	text := in.Op.String()
	if in.Wide {
		text = "wide " + text
	}
	switch in.Op.Info().Format {
	case bytecode.NoOperands, bytecode.ImplicitLocal:
		return text
	case bytecode.ByteValue, bytecode.ShortValue:
		return fmt.Sprint(text, " ", in.Value)
	case bytecode.LocalIndex:
		return fmt.Sprint(text, " ", in.Index)
	case bytecode.LocalIncrement:
		return fmt.Sprint(text, " ", in.Index, ", ", in.Value)
	case bytecode.ArrayType:
		return fmt.Sprint(text, " ", bytecode.NewarrayType(in.Value))
	case bytecode.Branch, bytecode.WideBranch:
		return fmt.Sprint(text, " ", in.Target)
	case bytecode.JumpTable, bytecode.MatchTable:
		return text + " " + cases(bytecode.DecodeSwitch(m.Body().Bytecode, in.BCI))
	case bytecode.PoolDimensions:
		return fmt.Sprint(text, " ", constant(&m.Class.File.Pool, uint16(in.Index)), ", ", in.Value)
	}
	return text + " " + constant(&m.Class.File.Pool, uint16(in.Index))
}

func cases(s bytecode.Switch) string {
	const most = 4
	var text string
	for i := range min(s.Len(), most) {
		text += fmt.Sprint(s.Key(i), ":", s.Target(i), " ")
	}
	if s.Len() > most {
		text += "… "
	}
	return fmt.Sprint(text, "default:", s.Default())
}

func constant(pool *classfile.Pool, index uint16) string {
	switch pool.Tag(index) {
	case classfile.TagInteger:
		return strconv.Itoa(int(pool.Int(index)))
	case classfile.TagLong:
		return long(pool.Long(index))
	case classfile.TagFloat:
		return float(pool.Float(index))
	case classfile.TagDouble:
		return double(pool.Double(index))
	case classfile.TagString:
		return quote(decode(pool.String(index)))
	case classfile.TagClass:
		return SimpleName(pool.Class(index))
	case classfile.TagMethodType:
		return Symbol(pool.MethodType(index))
	case classfile.TagMethodHandle:
		_, member := pool.MethodHandle(index)
		return constant(pool, member)
	case classfile.TagDynamic, classfile.TagInvokeDynamic:
		_, name, _ := pool.Dynamic(index)
		return Symbol(name)
	}
	member := pool.Member(index)
	return SimpleName(member.Class) + "." + Symbol(member.Name)
}

// SimpleName is ClassName without the package.
func SimpleName(name string) string {
	name = ClassName(name)
	return name[strings.LastIndexByte(name, '.')+1:]
}
