package inspect

import (
	"maps"
	"math"
	"strconv"
	"strings"
	"sync"

	"jvm.example/jvm/internal/bytecode/flow"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

// Type is the type of a Value, as the JVM sees it: a boolean, a byte, a char and a short are ints.
type Type string

// The types.
const (
	Unset         Type = "unset" // a local that holds nothing usable
	Int           Type = "int"
	Long          Type = "long"
	Float         Type = "float"
	Double        Type = "double"
	Reference     Type = "reference"
	ReturnAddress Type = "returnAddress"
)

// Slots returns how many slots a value of the type takes.
func (t Type) Slots() int {
	if t == Long || t == Double {
		return 2
	}
	return 1
}

// Value is a local or an entry of the expression stack.
type Value struct {
	Slot int    `json:"slot"`
	Name string `json:"name,omitempty"` // of a local, where the class has a LocalVariableTable
	Type Type   `json:"type"`
	Text string `json:"value"` // a number or a string as Java spells it, or an object's class and number
}

func (v Value) String() string {
	if v.Name == "" {
		return v.Text
	}
	return v.Name + "=" + v.Text
}

// List spells values as [a, b].
func List(values []Value) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.String()
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

// Objects numbers the objects of one VM in the order in which they are first described.
// Its Swept must be that VM's hook. The zero value is ready, and is safe for concurrent use.
type Objects struct {
	mu      sync.Mutex
	numbers map[heap.Ref]int
	last    int
}

// Swept forgets the objects that have died, since others will take their addresses.
func (o *Objects) Swept(isLive func(heap.Ref) bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	maps.DeleteFunc(o.numbers, func(object heap.Ref, _ int) bool { return !isLive(object) })
}

func (o *Objects) number(object heap.Ref) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.numbers == nil {
		o.numbers = map[heap.Ref]int{}
	}
	if o.numbers[object] == 0 {
		o.last++
		o.numbers[object] = o.last
	}
	return "#" + strconv.Itoa(o.numbers[object])
}

func (o *Objects) value(t *vm.Thread, kind flow.Kind, v vm.Value) Value {
	switch kind {
	case flow.Int:
		return Value{Type: Int, Text: strconv.Itoa(int(v.Int()))}
	case flow.Long:
		return Value{Type: Long, Text: long(v.Long())}
	case flow.Float:
		return Value{Type: Float, Text: float(v.Float())}
	case flow.Double:
		return Value{Type: Double, Text: double(v.Double())}
	case flow.ReturnAddress:
		return Value{Type: ReturnAddress, Text: "@" + strconv.Itoa(int(v.Int()))}
	case flow.Reference:
		return Value{Type: Reference, Text: o.object(t, v.Ref())}
	}
	return Value{Type: Unset, Text: "_"}
}

func long(l int64) string     { return strconv.FormatInt(l, 10) + "L" }
func float(f float32) string  { return decimal(float64(f), 32) + "f" }
func double(d float64) string { return decimal(d, 64) }

func decimal(d float64, bits int) string {
	text := strconv.FormatFloat(d, 'g', -1, bits)
	switch {
	case math.IsInf(d, 0):
		return strings.TrimPrefix(text, "+") + "inity"
	case !strings.ContainsAny(text, ".eN"):
		return text + ".0"
	}
	return text
}

var (
	stringValue = &vm.RefField{Class: "java/lang/String", Name: "value"}
	threadName  = &vm.RefField{Class: "java/lang/Thread", Name: "name"}
)

// maxStringBytes is the size past which a string is described as any other object is, and not copied.
const maxStringBytes = 1 << 10

func (o *Objects) object(t *vm.Thread, object heap.Ref) string {
	if object == heap.Null {
		return "null"
	}
	class := t.ClassOf(object)
	name := SimpleName(class.Name)
	switch {
	case class.IsArray():
		name = strings.Replace(name, "[]", "["+strconv.Itoa(int(t.Length(object)))+"]", 1)
	case class.Name == stringValue.Class:
		if data := stringValue.Get(t, object); data != heap.Null && t.Length(data) <= maxStringBytes {
			return quote(t.Text(object))
		}
	}
	return name + o.number(object)
}

// quote spells the start of a string, with no character that a terminal would act on.
func quote(text string) string {
	const most = 32
	if runes := []rune(text); len(runes) > most {
		return strconv.Quote(string(runes[:most])) + "…"
	}
	return strconv.Quote(text)
}

// ThreadName returns the name of the calling thread, which is main while the VM is still making that one.
func ThreadName(t *vm.Thread) string {
	if t.Current == heap.Null || threadName.Get(t, t.Current) == heap.Null {
		return "main"
	}
	return printable(t.Text(threadName.Get(t, t.Current)))
}
