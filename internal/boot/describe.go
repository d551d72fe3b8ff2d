package boot

import (
	"errors"
	"slices"
	"strings"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

var (
	throwableMessage   = &vm.RefField{Class: "java/lang/Throwable", Name: "detailMessage"}
	throwableCause     = &vm.RefField{Class: "java/lang/Throwable", Name: "cause"}
	throwableBacktrace = &vm.RefField{Class: "java/lang/Throwable", Name: "backtrace"}
)

// describe words an error as printStackTrace would, without running Java code, which may not work yet.
func describe(t *vm.Thread, err error) string {
	thrown, isObject := errors.AsType[*vm.Exception](err)
	if !isObject {
		if e, ok := errors.AsType[*meta.Error](err); ok {
			return heading(strings.ReplaceAll(e.Class, "/", "."), e.Message)
		}
		return err.Error() + "\n"
	}
	var parts []string
	var seen []heap.Ref
	for e := thrown.Object; e != heap.Null && !slices.Contains(seen, e); e = throwableCause.Get(t, e) {
		seen = append(seen, e)
		part := heading(t.ClassOf(e).JavaName(), t.Text(throwableMessage.Get(t, e)))
		positions, _ := t.Backtrace(throwableBacktrace.Get(t, e))
		for _, p := range positions {
			part += "\tat " + p.String() + "\n"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "Caused by: ") + "\n"
}

func heading(class, message string) string {
	if message == "" {
		return class + "\n"
	}
	return class + ": " + message + "\n"
}
