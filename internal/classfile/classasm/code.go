package classasm

import (
	"slices"
	"strings"
	"sync"

	"jvm.example/jvm/internal/bytecode"
)

type assembler struct {
	pool             *pool
	labels           map[string]int
	stack, locals    int
	code             buffer
	handlers, frames []buffer
	lines            []buffer // nil unless they are wanted
	lastFrame        int
	lineStart        int
	attributes       []string
}

// assemble returns the body of a Code attribute.
func assemble(p *pool, source string) (body buffer) {
	a := run(p, source, Labels(source))
	attributes := p.attributes(a.attributes)
	addTable := func(name string, rows []buffer) {
		if rows != nil {
			var table buffer
			table.table(rows)
			attributes = append(attributes, p.attribute(name, table))
		}
	}
	addTable("StackMapTable", a.frames)
	addTable("LineNumberTable", a.lines)
	body.u2(a.stack, a.locals)
	body.u4(len(a.code))
	body = append(body, a.code...)
	body.table(a.handlers)
	body.table(attributes)
	return body
}

// Labels returns the bytecode index of each label in the source of some code.
func Labels(source string) map[string]int {
	return run(&pool{indexes: map[string]int{}}, source, map[string]int{}).labels
}

func run(p *pool, source string, labels map[string]int) *assembler {
	a := &assembler{pool: p, labels: labels, stack: 8, locals: 8, lastFrame: -1}
	for statement := range strings.SplitSeq(source, ",") {
		words := strings.Fields(statement)
		for ; len(words) > 0 && strings.HasSuffix(words[0], ":"); words = words[1:] {
			labels[strings.TrimSuffix(words[0], ":")] = len(a.code)
		}
		if len(words) > 0 {
			a.statement(words[0], words[1:])
		}
	}
	return a
}

// label returns the index of a label. One that begins with @ is a number.
func (a *assembler) label(name string) int {
	if index, ok := strings.CutPrefix(name, "@"); ok {
		return number(index)
	}
	return a.labels[name]
}

func (a *assembler) statement(name string, words []string) {
	switch name {
	case ".limits":
		a.stack, a.locals = number(words[0]), number(words[1])
	case ".catch":
		var row buffer
		class := 0
		if len(words) > 3 {
			class = a.pool.index("class:" + words[3])
		}
		row.u2(a.label(words[0]), a.label(words[1]), a.label(words[2]), class)
		a.handlers = append(a.handlers, row)
	case ".frame":
		const fullFrame = 255
		row, slash := buffer{fullFrame}, slices.Index(words, "/")
		row.u2(len(a.code) - a.lastFrame - 1)
		row.table(a.types(words[:slash]))
		row.table(a.types(words[slash+1:]))
		a.frames, a.lastFrame = append(a.frames, row), len(a.code)
	case ".attribute":
		a.attributes = append(a.attributes, strings.Join(words, " "))
	case ".bytes":
		for _, word := range words {
			a.code.u1(number(word))
		}
	case ".lines":
		a.lines = []buffer{}
	case "wide":
		a.code.u1(int(bytecode.Wide), int(opcode(words[0])))
		for _, word := range words[1:] {
			a.code.u2(number(word))
		}
	default:
		a.instruction(opcode(name), words)
	}
}

func (a *assembler) types(words []string) (items []buffer) {
	for _, word := range words {
		var item buffer
		if tag := slices.Index([]string{"top", "I", "F", "D", "J", "null", "this"}, word); tag >= 0 {
			item.u1(tag)
		} else if label, ok := strings.CutPrefix(word, "new:"); ok {
			item.u1(8)
			item.u2(a.label(label))
		} else {
			item.u1(7)
			item.u2(a.pool.index("class:" + word))
		}
		items = append(items, item)
	}
	return items
}

var opcodes = sync.OnceValue(func() map[string]bytecode.Op {
	byName := map[string]bytecode.Op{}
	for op := range bytecode.Op(bytecode.NumStandard) {
		byName[op.String()] = op
	}
	return byName
})

func opcode(name string) bytecode.Op {
	op, ok := opcodes()[name]
	if !ok {
		panic("no opcode " + name)
	}
	return op
}

func (a *assembler) instruction(op bytecode.Op, words []string) {
	start := len(a.code)
	if a.lines != nil && op.Info().Flags&bytecode.CanThrow != 0 {
		var row buffer
		row.u2(a.lineStart, start+1)
		a.lines, a.lineStart = append(a.lines, row), start+int(op.Info().Length)
	}
	a.code.u1(int(op))
	switch format := op.Info().Format; format {
	case bytecode.ShortValue:
		a.code.u2(number(words[0]))
	case bytecode.PoolByte:
		a.code.u1(a.pool.index(words[0]))
	case bytecode.Branch:
		a.code.u2(a.label(words[0]) - start)
	case bytecode.WideBranch:
		a.code.u4(a.label(words[0]) - start)
	case bytecode.JumpTable, bytecode.MatchTable:
		a.switchOperands(start, format, words)
	case bytecode.PoolIndex, bytecode.PoolDimensions, bytecode.InterfaceCall, bytecode.DynamicCall:
		a.code.u2(a.pool.index(withTag(op, words[0])))
		words = words[1:]
		fallthrough
	default:
		for _, word := range words {
			a.code.u1(number(word))
		}
	}
	for len(a.code) < start+int(op.Info().Length) {
		a.code.u1(0)
	}
}

func withTag(op bytecode.Op, operand string) string {
	switch kind, _, _ := strings.Cut(operand, ":"); {
	case tagOf(kind) != 0 || op <= bytecode.Ldc2W:
		return operand
	case op <= bytecode.Putfield:
		return "field:" + operand
	case op <= bytecode.Invokestatic:
		return "method:" + operand
	case op == bytecode.Invokeinterface:
		return "imethod:" + operand
	}
	return "class:" + operand
}

func (a *assembler) switchOperands(start int, format bytecode.Format, words []string) {
	for len(a.code)%4 != 0 {
		a.code.u1(0)
	}
	a.code.u4(a.label(words[0]) - start)
	if format == bytecode.JumpTable {
		low := number(words[1])
		a.code.u4(low)
		a.code.u4(low + len(words) - 3)
		for _, label := range words[2:] {
			a.code.u4(a.label(label) - start)
		}
		return
	}
	a.code.u4(len(words) / 2)
	for pair := range slices.Chunk(words[1:], 2) {
		a.code.u4(number(pair[0]))
		a.code.u4(a.label(pair[1]) - start)
	}
}
