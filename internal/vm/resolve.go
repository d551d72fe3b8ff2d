package vm

import (
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// ResolveClass resolves a class entry of from's constant pool (JVMS §5.4.3.1).
func (t *Thread) ResolveClass(from *meta.Class, index uint16) (*meta.Class, error) {
	r := from.Resolved(index)
	if r == nil {
		c, err := from, error(nil)
		// A hidden class can be named by no other entry, and by this one only in its own pool.
		if index != from.File.ThisIndex {
			if c, err = t.LoadClass(from.Loader, from.File.Pool.Class(index)); err == nil {
				err = t.CheckPackageAccess(from.Loader, c, from)
			}
			if err == nil {
				err = t.CheckClassAccess(from, c)
			}
		}
		if err != nil {
			r, err = t.settle(from, err, func(r *meta.Resolved) *meta.Resolved { return from.SetResolved(index, r) })
			return r.Class, err
		}
		r = from.SetResolved(index, &meta.Resolved{Class: c, Value: uint64(c.Mirror)})
	}
	return r.Class, t.outcome(r)
}

// ResolveConstant resolves a loadable entry of from's constant pool to its bits. From keeps a reference alive.
func (t *Thread) ResolveConstant(from *meta.Class, index uint16) (Value, error) {
	if r := from.Resolved(index); r != nil {
		return Value(r.Value), t.outcome(r)
	}
	var value Value
	var err error
	pool, isReference := &from.File.Pool, true
	switch tag := pool.Tag(index); tag {
	case classfile.TagClass:
		c, err := t.ResolveClass(from, index)
		if err != nil {
			return 0, err
		}
		return Object(c.Mirror), nil
	case classfile.TagMethodType:
		var object heap.Ref
		object, err = t.MethodType(from, pool.MethodType(index))
		value = Object(object)
	case classfile.TagMethodHandle:
		value, err = t.methodHandleConstant(from, index)
	case classfile.TagDynamic:
		value, err = t.dynamicConstant(from, index)
		isReference = isReferenceType(pool.Descriptor(index))
	default:
		value, err = t.literal(pool, index)
		isReference = tag == classfile.TagString
	}
	if err != nil {
		r, err := t.settle(from, err, func(r *meta.Resolved) *meta.Resolved { return from.SetResolved(index, r) })
		return Value(r.Value), err
	}
	if isReference && value != 0 {
		from.Keep(t.Memory, value.Ref())
	}
	r := from.SetResolved(index, &meta.Resolved{Value: uint64(value)})
	return Value(r.Value), t.outcome(r)
}

func isReferenceType(descriptor string) bool { return descriptor[0] == 'L' || descriptor[0] == '[' }

// literal returns the value of a number or a string in a constant pool.
func (t *Thread) literal(pool *classfile.Pool, index uint16) (Value, error) {
	switch pool.Tag(index) {
	case classfile.TagInteger:
		return Int(pool.Int(index)), nil
	case classfile.TagFloat:
		return Float(pool.Float(index)), nil
	case classfile.TagLong:
		return Long(pool.Long(index)), nil
	case classfile.TagDouble:
		return Double(pool.Double(index)), nil
	}
	s, err := t.Intern(pool.String(index))
	return Object(s), err
}

// failure is a LinkageError that ended a resolution. Each later attempt throws a new one like it (JVMS §5.4.3).
type failure struct {
	error
	cause error // or nil
}

// settle records a failed resolution through record, if it is of the kind that stays failed.
// It returns the outcome that counts, which is another thread's if that came first.
func (t *Thread) settle(from *meta.Class, err error, record func(*meta.Resolved) *meta.Resolved) (*meta.Resolved, error) {
	if !t.IsA(err, meta.LinkageError) {
		return &meta.Resolved{}, err
	}
	f := failure{error: t.lasting(from, err)}
	if e, ok := err.(*Exception); ok && e.Class.Loader == t.BootLoader() {
		if cause := throwableCause.Get(t, e.Object); cause != heap.Null && cause != e.Object {
			f.cause = t.lasting(from, t.Thrown(cause))
		}
	}
	mine := &meta.Resolved{Err: f}
	if first := record(mine); first != mine {
		return first, t.outcome(first)
	}
	return mine, err
}

// lasting returns an error like err that is good for as long as a class lives: a description,
// or the object itself where the boot loader could not make another.
func (t *Thread) lasting(from *meta.Class, err error) error {
	if e, ok := err.(*Exception); ok && (e.Class.Loader != t.BootLoader() || e.Class.DeclaredMethod("<init>", "(Ljava/lang/String;)V") == nil) {
		from.Keep(t.Memory, e.Object)
		return err
	}
	return meta.Throw(t.classAndMessage(err))
}

// outcome returns the error that a recorded resolution throws, or nil.
func (t *Thread) outcome(r *meta.Resolved) error {
	f, failed := r.Err.(failure)
	if !failed || f.cause == nil {
		return f.error
	}
	cause, err := t.Throwable(f.cause)
	if err != nil {
		return err
	}
	object, err := t.Throwable(f.error)
	if err != nil {
		return err
	}
	throwableCause.Set(t, object, cause) // initCause is refused by those whose constructors pass null
	return t.Thrown(object)
}

func isJavaException(err error) bool {
	switch err.(type) {
	case *Exception, *meta.Error:
		return true
	}
	return false
}

// classAndMessage returns the class, in internal form, and the detail message of a Java exception.
func (t *Thread) classAndMessage(err error) (class, message string) {
	if e, ok := err.(*Exception); ok {
		return e.Class.Name, t.Symbol(throwableMessage.Get(t, e.Object))
	}
	e := err.(*meta.Error)
	return e.Class, e.Message
}
