package vm

import (
	"errors"
	"fmt"
	"strconv"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// An error that a native or the runtime returns is one of three things: an *Exception, which is an object;
// a *meta.Error, which describes one yet to be made; or an *Exit. Any other becomes an InternalError.

// Exception is a Throwable on its way through Go code. Whoever makes one keeps the object as a handle.
type Exception struct {
	Object heap.Ref
	Class  *meta.Class
}

func (e *Exception) Error() string { return e.Class.JavaName() }

// Exit unwinds a thread of a VM that has halted. No Java handler sees it.
type Exit struct{ Status int }

func (e *Exit) Error() string { return "the VM has exited with status " + strconv.Itoa(e.Status) }

var (
	errStackOverflow = meta.Throw(meta.StackOverflowError, "")

	initCause = &MethodName{"java/lang/Throwable", "initCause", "(Ljava/lang/Throwable;)Ljava/lang/Throwable;"}
)

// Thrown returns the error that throws an object.
func (t *Thread) Thrown(object heap.Ref) error { return &Exception{t.Keep(object), t.ClassOf(object)} }

// ThrowNew returns the error that throws a new object made with the named constructor, or the error in making it.
func (t *Thread) ThrowNew(constructor *MethodName, args ...Value) error {
	object, err := constructor.New(t, args...)
	if err != nil {
		return err
	}
	return t.Thrown(object)
}

// IsA reports whether err is a Java exception of the named boot class or of a subclass.
func (t *Thread) IsA(err error, class string) bool {
	var c *meta.Class
	switch e := err.(type) {
	case *Exception:
		c = e.Class
	case *meta.Error:
		c, _ = t.BootClass(e.Class)
	}
	for ; c != nil; c = c.Super {
		if c.Name == class && c.Loader == t.BootLoader() {
			return true
		}
	}
	return false
}

// WithCause returns err as an object whose cause is the given error.
func (t *Thread) WithCause(err, cause error) error {
	inner, failure := t.Throwable(cause)
	if failure != nil {
		return failure
	}
	outer, failure := t.Throwable(err)
	if failure == nil {
		_, failure = initCause.Call(t, Object(outer), Object(inner))
	}
	if failure != nil {
		return failure
	}
	return t.Thrown(outer)
}

// maxMaking bounds the exceptions that are thrown while making another. Only a broken JDK gets that far.
const maxMaking = 8

// Throwable returns the object for an error, making it if need be, and keeps it as a handle. Where that throws,
// it returns what was thrown. It fails only with an *Exit, or where the VM cannot make exceptions at all.
func (t *Thread) Throwable(err error) (heap.Ref, error) {
	t.making++
	defer func() { t.making-- }()
	for attempt := t.making; attempt <= maxMaking; attempt++ {
		switch e := err.(type) {
		case *Exception:
			return t.Keep(e.Object), nil
		case *Exit, *fatalError:
			return heap.Null, err
		case *meta.Error:
			object, failure := t.makeThrowable(e)
			if failure == nil {
				return object, nil
			}
			err = failure
		default:
			err = meta.Throw(meta.InternalError, err.Error())
		}
	}
	return heap.Null, &fatalError{err}
}

// fatalError unwinds a thread on which an exception could not be made, as early in start-up.
type fatalError struct{ error }

func (t *Thread) makeThrowable(e *meta.Error) (heap.Ref, error) {
	class, err := t.BootClass(e.Class)
	if err == nil {
		err = t.Link(class)
	}
	if err != nil {
		return heap.Null, err
	}
	if (t.ExitOnOutOfMemory || t.CrashOnOutOfMemory) && (errors.Is(e, errHeapFull) || errors.Is(e, errArrayTooLong)) {
		return heap.Null, t.haltForMemory(e.Message)
	}
	if e.Class == meta.StackOverflowError || e.Class == meta.OutOfMemoryError {
		return t.makeWithoutJava(class, e.Message)
	}
	if e.Message == "" {
		if constructor := class.DeclaredMethod("<init>", "()V"); constructor != nil {
			return t.Construct(constructor)
		}
	}
	constructor := class.DeclaredMethod("<init>", "(Ljava/lang/String;)V")
	if constructor == nil {
		return heap.Null, errors.New(e.Class + " has no constructor for the message: " + e.Message)
	}
	message, err := t.NewSymbol(e.Message)
	if err != nil {
		return heap.Null, err
	}
	return t.Construct(constructor, Object(message))
}

// haltForMemory ends the VM in place of an OutOfMemoryError, with HotSpot's words and status.
func (t *Thread) haltForMemory(message string) error {
	verb, status := "Terminating", 3
	if t.CrashOnOutOfMemory {
		verb, status = "Aborting", crashStatus
	}
	if t.Exited() == nil {
		_, _ = fmt.Fprintf(t.Stdout, "%s due to java.lang.OutOfMemoryError: %s\n", verb, message)
	}
	return t.Halt(status)
}
