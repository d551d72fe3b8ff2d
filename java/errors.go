package java

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

var (
	// ErrClosed is the error of a call into a VM that has been closed.
	ErrClosed = errors.New("the VM is closed")
	// ErrReleased is the error for an Object that is used after it has been released.
	ErrReleased = errors.New("the object has been released")

	errFinal = errors.New("it is final")
)

// ExitError says that Java code has ended its VM, with System.exit or Runtime.halt.
// Every call in progress returns it, and so does every later one.
type ExitError struct{ Status int }

func (e *ExitError) Error() string { return "the VM has exited with status " + strconv.Itoa(e.Status) }

// Exception is a Java Throwable. A Go function that Java has called can return one to throw it:
// one that it has got from a call, or a new one with just a Class, a Message and perhaps a Cause.
type Exception struct {
	Class   string // such as "java.io.IOException"
	Message string
	// Cause is another *Exception, or the error of a Go function that has caused this one, or nil.
	Cause error
	// Stack starts where the exception was made.
	Stack []Frame
	// Object is the Throwable itself.
	Object *Object
}

// Error returns what Throwable.toString does.
func (e *Exception) Error() string {
	if e.Message == "" {
		return e.Class
	}
	return e.Class + ": " + e.Message
}

// Unwrap returns the cause.
func (e *Exception) Unwrap() error { return e.Cause }

// StackTrace returns the exception, its stack and those of its causes, in the form of printStackTrace.
func (e *Exception) StackTrace() string {
	var text strings.Builder
	for err := error(e); err != nil; err = e.Cause {
		if text.Len() > 0 {
			text.WriteString("Caused by: ")
		}
		text.WriteString(err.Error() + "\n")
		var isJava bool
		if e, isJava = err.(*Exception); !isJava {
			break
		}
		for _, frame := range e.Stack {
			text.WriteString("\tat " + frame.String() + "\n")
		}
	}
	return text.String()
}

// Frame is a place in a Java method.
type Frame struct {
	Class, Method string
	File          string // or "" if it is not known
	Line          int    // or 0
}

func (f Frame) String() string {
	place := f.File
	if place == "" {
		place = "Unknown Source"
	} else if f.Line > 0 {
		place += ":" + strconv.Itoa(f.Line)
	}
	return f.Class + "." + f.Method + "(" + place + ")"
}

// isJava reports whether an error is one of the runtime's, which mean something only on their own thread.
func isJava(err error) bool {
	switch err.(type) {
	case *vm.Exception, *meta.Error, *vm.Exit:
		return true
	}
	return false
}

// within says where a value could not be converted. It leaves nil and Java's errors as they are.
func within(place string, err error) error {
	if err == nil || isJava(err) {
		return err
	}
	return fmt.Errorf("%s: %w", place, err)
}

const (
	throwableClass = "java/lang/Throwable"
	elementClass   = "java/lang/StackTraceElement"
)

var (
	getMessage     = &vm.MethodName{Class: throwableClass, Name: "getMessage", Descriptor: "()Ljava/lang/String;"}
	getCause       = &vm.MethodName{Class: throwableClass, Name: "getCause", Descriptor: "()Ljava/lang/Throwable;"}
	getStackTrace  = &vm.MethodName{Class: throwableClass, Name: "getStackTrace", Descriptor: "()[Ljava/lang/StackTraceElement;"}
	throwableTrace = &vm.RefField{Class: throwableClass, Name: "stackTrace"}
	detailMessage  = &vm.RefField{Class: throwableClass, Name: "detailMessage"}

	elementClassName = &vm.RefField{Class: elementClass, Name: "declaringClass"}
	elementMethod    = &vm.RefField{Class: elementClass, Name: "methodName"}
	elementFile      = &vm.RefField{Class: elementClass, Name: "fileName"}
	elementLine      = &vm.Field[int32]{Class: elementClass, Name: "lineNumber"}
)

// maxCauses ends a chain that getCause makes up as it goes.
const maxCauses = 1000

// exception describes what the runtime has thrown. Where the heap or the stack has
// no room for the Java code that this takes, it leaves parts out.
func (v *VM) exception(t *vm.Thread, thrown error) error {
	object, err := t.Throwable(thrown)
	if err != nil {
		return errors.New(err.Error())
	}
	var first error
	next, seen := &first, map[heap.Ref]bool{}
	for object != heap.Null && !seen[object] && len(seen) < maxCauses {
		seen[object] = true
		known := v.attachments.get(object)
		e := &Exception{Object: v.hold(t, object), Stack: known.stack, Cause: known.err}
		if known.trace == heap.Null || known.trace != throwableTrace.Get(t, object) {
			e.Stack = stackOf(t, object)
		}
		message, err := getMessage.Call(t, vm.Object(object))
		if err != nil {
			message = vm.Object(detailMessage.Get(t, object))
		}
		e.Class, e.Message = e.Object.ClassName(), t.Text(message.Ref())
		if *next, next = e, &e.Cause; e.Cause != nil {
			break
		}
		cause, _ := getCause.Call(t, vm.Object(object))
		object = cause.Ref()
	}
	return first
}

func stackOf(t *vm.Thread, throwable heap.Ref) (stack []Frame) {
	defer t.CloseScope(t.OpenScope())
	trace, _ := getStackTrace.Call(t, vm.Object(throwable))
	if trace.Ref() == heap.Null {
		return nil
	}
	for i := range int(t.Length(trace.Ref())) {
		if element := t.Element(trace.Ref(), i); element != heap.Null {
			stack = append(stack, Frame{
				Class: t.Text(elementClassName.Get(t, element)), Method: t.Text(elementMethod.Get(t, element)),
				File: t.Text(elementFile.Get(t, element)), Line: int(max(elementLine.Get(t, element), 0)),
			})
		}
	}
	return stack
}

// exceptionFor returns what to throw for the error of a Go function, or nil for nil.
// It panics for a nil *Exception, as the Error method of most nil pointers does.
func exceptionFor(err error) *Exception {
	if err == nil {
		return nil
	}
	if e, ok := err.(*Exception); ok && e != nil {
		return e
	}
	return &Exception{Class: "java.lang.RuntimeException", Message: err.Error(), Cause: err}
}

// throw returns the runtime's error for an Exception of a Go function.
func (v *VM) throw(t *vm.Thread, e *Exception) error {
	throwable, err := t.BootClass(throwableClass)
	if err != nil {
		return err
	}
	if object, _ := e.Object.keep(t); object != heap.Null && e.Object.class().IsSubtypeOf(throwable) {
		// It may pass through Go many more times, and to read its stack at each would take long.
		known := v.attachments.get(object)
		known.stack, known.trace = e.Stack, throwableTrace.Get(t, object)
		v.attachments.set(object, known)
		return t.Thrown(object)
	}
	m, err := v.Class(e.Class).load(t)
	if err != nil {
		return err
	}
	if !m.class.IsSubtypeOf(throwable) {
		return meta.Throw(meta.IllegalArgumentException, symbol(e.Class+" is not a Throwable"))
	}
	var args []any
	if e.Message != "" || m.class.DeclaredMethod("<init>", "()V") == nil {
		args = []any{e.Message}
	}
	object, err := m.construct(t, args)
	if err != nil {
		return forJava(err)
	}
	if e.Cause != nil {
		v.attachments.set(object, attachment{err: e.Cause})
	}
	return t.Thrown(object)
}

// forJava returns the runtime's error for one of this package's own, such as a value that cannot be converted.
func forJava(err error) error {
	if err == nil || isJava(err) {
		return err
	}
	return meta.Throw(meta.IllegalArgumentException, symbol(err.Error()))
}
