package loading

import (
	"bytes"
	"runtime/debug"
	"strings"

	"jvm.example/jvm/classload"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

var bufferAddress = &vm.Field[int64]{Class: "java/nio/Buffer", Name: "address"}

// internalName returns a String that holds a binary name in internal form.
func internalName(t *vm.Thread, name heap.Ref) string {
	return strings.ReplaceAll(t.Symbol(name), ".", "/")
}

func mirrorOf(c *meta.Class, err error) (heap.Ref, error) {
	if c == nil || err != nil {
		return heap.Null, err
	}
	return c.Mirror, nil
}

// isClassName reports whether a name in internal form could be that of a class or an array class.
func isClassName(name string) bool {
	if element := strings.TrimLeft(name, "["); element != name {
		if len(element) == 1 {
			return strings.Contains("ZBCSIJFD", element)
		}
		var isClass, isClosed bool
		element, isClass = strings.CutPrefix(element, "L")
		if name, isClosed = strings.CutSuffix(element, ";"); !isClass || !isClosed {
			return false
		}
	}
	return !strings.ContainsAny(name, ";[") && !strings.Contains("/"+name+"/", "//")
}

func forName(t *vm.Thread, javaName heap.Ref, initialize bool, loader, caller heap.Ref) (heap.Ref, error) {
	if javaName == heap.Null {
		return heap.Null, vm.ErrNull
	}
	name := t.Symbol(javaName)
	if strings.Contains(name, "/") {
		return heap.Null, meta.Throw(meta.ClassNotFoundException, name)
	}
	if name = strings.ReplaceAll(name, ".", "/"); isClassName(name) {
		c, err := t.LookUpClass(t.LoaderOf(loader), name)
		if c != nil && caller != heap.Null {
			err = t.CheckPackageAccess(t.LoaderOf(loader), c, t.ClassOfMirror(caller))
		}
		if c != nil && err == nil && initialize {
			err = t.Initialize(c)
		}
		if c != nil || err != nil {
			return mirrorOf(c, err)
		}
	}
	message, err := t.NewSymbol(name)
	if err != nil {
		return heap.Null, err
	}
	return heap.Null, t.ThrowNew(classNotFound, vm.Object(message))
}

// classNotFound is called by name because the message may be empty, and yet not null.
var classNotFound = &vm.MethodName{Class: meta.ClassNotFoundException, Name: "<init>", Descriptor: "(Ljava/lang/String;)V"}

func findBootClass(t *vm.Thread, javaName heap.Ref) (heap.Ref, error) {
	if name := internalName(t, javaName); isClassName(name) {
		return mirrorOf(t.LookUpClass(t.BootLoader(), name))
	}
	return heap.Null, nil
}

func findLoadedClass(t *vm.Thread, loader, name heap.Ref) (heap.Ref, error) {
	return mirrorOf(t.Registry.Find(t.LoaderOf(loader), internalName(t, name)), nil)
}

// copyOf returns part of a byte[] in memory of its own, since a class goes on reading its file.
func copyOf(t *vm.Thread, array heap.Ref, offset, length int32) ([]byte, error) {
	switch {
	case array == heap.Null:
		return nil, vm.ErrNull
	case length < 0:
		return nil, meta.Throw(meta.ArrayIndexOutOfBoundsException, "")
	case offset < 0 || offset > t.Length(array)-length:
		return nil, meta.Errorf(meta.ArrayIndexOutOfBoundsException, "Array region %d..%d out of bounds for length %d",
			offset, int64(offset)+int64(length), t.Length(array))
	}
	return bytes.Clone(t.Bytes(array)[offset:][:length]), nil
}

func definition(t *vm.Thread, loader, name heap.Ref, data []byte, domain heap.Ref, source string) *classload.Definition {
	return &classload.Definition{Loader: t.LoaderOf(loader), Name: internalName(t, name), Data: data, ProtectionDomain: domain, Source: source}
}

// DefineFromArray is ClassLoader.defineClass1, which Unsafe.defineClass0 is too but for the order of its arguments.
func DefineFromArray(t *vm.Thread, loader, name, array heap.Ref, offset, length int32, domain, source heap.Ref) (heap.Ref, error) {
	data, err := copyOf(t, array, offset, length)
	if err != nil {
		return heap.Null, err
	}
	return mirrorOf(t.DefineClass(definition(t, loader, name, data, domain, t.Text(source))))
}

func defineFromBuffer(t *vm.Thread, loader, name, buffer heap.Ref, offset, length int32, domain, source heap.Ref) (heap.Ref, error) {
	data, err := copyRaw(bufferAddress.Get(t, buffer)+int64(offset), length)
	if err != nil {
		return heap.Null, err
	}
	return mirrorOf(t.DefineClass(definition(t, loader, name, data, domain, t.Text(source))))
}

func copyRaw(address int64, length int32) (_ []byte, err error) {
	defer vm.CatchFault(debug.SetPanicOnFault(true), &err)
	return bytes.Clone(heap.RawBytes(address, int(length))), nil
}

// The flags of MethodHandles.Lookup's ways to define a class.
const (
	nestmateClass = 1 << iota
	hiddenClass
	strongLoaderLink
)

func defineForLookup(t *vm.Thread, loader, lookup, name, array heap.Ref, offset, length int32, domain heap.Ref,
	initialize bool, flags int32, classData heap.Ref) (heap.Ref, error) {
	data, err := copyOf(t, array, offset, length)
	if err != nil {
		return heap.Null, err
	}
	if lookup == heap.Null {
		return heap.Null, meta.Throw(meta.IllegalArgumentException, "Lookup class is null")
	}
	host := t.ClassOfMirror(lookup)
	d := definition(t, loader, name, data, domain, host.JavaName())
	d.Loader, d.ClassData, d.Hidden, d.Strong = host.Loader, classData, flags&hiddenClass != 0, flags&strongLoaderLink != 0
	if flags&nestmateClass != 0 {
		if d.NestHost, err = t.NestHost(host); err != nil {
			return heap.Null, err
		}
	}
	c, err := t.DefineClass(d)
	switch {
	case err != nil:
	case initialize:
		err = t.Initialize(c)
	default:
		err = t.Link(c)
	}
	return mirrorOf(c, err)
}
