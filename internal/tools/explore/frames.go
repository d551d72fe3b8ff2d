package explore

import (
	"fmt"
	"slices"

	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/tools/inspect"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/zerostack"
)

// address keeps the bits of an address that JavaScript can hold exactly.
func address[T ~uintptr](a T) int { return int(uint64(a) & (1<<52 - 1)) }

func hex[T ~uintptr](a T) string {
	if a == 0 {
		return "0"
	}
	return fmt.Sprintf("…%04x", uint16(a))
}

func (r *Recorder) addFrame(f Frame, words []Word) int {
	f.Words = make([]int, len(words))
	for i, w := range words {
		f.Words[i], _ = r.wordIndex.add(w)
	}
	index, fresh := r.frameIndex.add(fmt.Sprint(f))
	if fresh {
		r.run.Frames, r.words = append(r.run.Frames, f), r.words+len(words)
	}
	return index
}

// javaFrame records the top frame.
func (r *Recorder) javaFrame(t *vm.Thread, a zerostack.Activation) int {
	m, fixed, values := r.method(t, a.Method), a.Frame.Fixed(), r.objects.Frame(t, a)
	locks := Word{Role: "fixed", Label: "lock base", Type: "unset", Text: "not used"}
	if a.Method.Kind == meta.Monitors || a.Method.Kind == meta.Synchronized {
		locks.Type, locks.Text = "", fmt.Sprint(fixed.LockBase)
	}
	words := slices.Concat(slotWords("local", values.Locals), []Word{
		{Role: "fixed", Label: "return address", Text: hex(fixed.Return)},
		{Role: "fixed", Label: "caller's fp", Text: hex(fixed.Sender)},
		{Role: "fixed", Label: "method │ bcp", Text: fmt.Sprintf("%s │ %d", inspect.Symbol(a.Method.Name), a.BCI)},
		locks,
	}, slotWords("stack", values.Stack))
	return r.addFrame(Frame{
		Caller: r.caller(t, fixed.Sender), Method: m.index, Instruction: m.at[a.BCI],
		Start: address(a.Frame.Locals(t.Memory)), FP: address(a.Frame), SenderSP: address(a.Frame.SenderSP(t.Memory)),
	}, words)
}

func slotWords(role string, values []inspect.Value) (words []Word) {
	for _, v := range values {
		label := func() string { return fmt.Sprint(role, " ", len(words)) }
		if v.Type.Slots() == 2 {
			words = append(words, Word{Role: role, Label: label(), Type: "unset", Text: "the " + string(v.Type) + "'s other slot"})
		}
		word := Word{role, label(), v.Name, string(v.Type), v.Text}
		if v.Type == inspect.Unset {
			word.Text = "not set"
		}
		words = append(words, word)
	}
	return words
}

// caller records the frames from f up. One that is being recorded has not changed since its own last step.
func (r *Recorder) caller(t *vm.Thread, f zerostack.InterpreterFrame) int {
	isRecorded := func(f zerostack.InterpreterFrame) bool {
		return f.BCI(t.Memory) != zerostack.NativeBCI && r.filter.Selects(t.MethodAt(f.Fixed().Method))
	}
	switch {
	case f == 0:
		return -1
	case f.IsEntry(t.Memory):
		return r.addFrame(Frame{
			Caller: r.caller(t, f.Fixed().Sender), Method: -1, Title: "entry frame: Go calls Java",
			Start: address(f) + zerostack.ReturnOffset, FP: address(f), SenderSP: address(f.SenderSP(t.Memory)),
		}, []Word{
			{Role: "fixed", Label: "sender's sp", Text: hex(f.SenderSP(t.Memory))},
			{Role: "fixed", Label: "caller's fp", Text: hex(f.Fixed().Sender)},
			{Role: "fixed", Label: "method │ bcp", Text: "call stub"},
			{Role: "fixed", Label: "lock base", Type: "unset", Text: "not used"},
		})
	case isRecorded(f):
		return r.latest[f]
	}
	m, others := t.MethodAt(f.Fixed().Method), 0
	for next := f.Fixed().Sender; next != 0 && !next.IsEntry(t.Memory) && !isRecorded(next); next = next.Fixed().Sender {
		f, others = next, others+1
	}
	title := inspect.SimpleName(m.Class.Name) + "." + inspect.Symbol(m.Name)
	if others > 0 {
		title += fmt.Sprintf(" and %d more", others)
	}
	return r.addFrame(Frame{
		Caller: r.caller(t, f.Fixed().Sender), Method: -1, Title: title + ", not recorded", SenderSP: address(f.SenderSP(t.Memory)),
	}, nil)
}
