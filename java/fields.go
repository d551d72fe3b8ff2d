package java

import (
	"context"
	"fmt"
	"reflect"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// Get returns the value of a field as a T.
func Get[T any](ctx context.Context, target Target, field string) (value T, err error) {
	err = useField(ctx, target, field, func(c codec, object heap.Ref, f *meta.Field) error {
		fence(f)
		bits := c.t.Load(object, uintptr(f.Offset), f.Type)
		fence(f)
		return c.decode(bits, f.Type, reflect.ValueOf(&value).Elem())
	})
	return value, err
}

// Set sets a field that is not final.
func Set(ctx context.Context, target Target, field string, value any) error {
	return useField(ctx, target, field, func(c codec, object heap.Ref, f *meta.Field) error {
		if f.Flags.IsFinal() {
			return errFinal
		}
		class, err := c.t.LoadType(f.Class.Loader, f.Descriptor)
		if err != nil {
			return err
		}
		bits, err := c.encode(reflect.ValueOf(value), class)
		if err == nil {
			fence(f)
			c.t.Store(object, uintptr(f.Offset), f.Type, bits)
			fence(f)
		}
		return err
	})
}

func useField(ctx context.Context, target Target, name string, use func(c codec, object heap.Ref, f *meta.Field) error) error {
	v, err := ownerOf(target, name)
	if err != nil {
		return err
	}
	return v.run(ctx, func(t *vm.Thread) error {
		m, object, err := target.open(t)
		if err != nil {
			return err
		}
		f, static := m.class.FindField(symbol(name), ""), object == heap.Null
		switch {
		case f == nil || f.Injected || !isAccessible(f.Class, f.Flags):
			return fmt.Errorf("%s has no field %s that can be used from outside", m.name, name)
		case static && !f.Flags.IsStatic():
			return fmt.Errorf("the field %s.%s is not static", m.name, name)
		case f.Flags.IsStatic():
			if err := t.Initialize(f.Class); err != nil {
				return err
			}
			object = f.Class.Mirror
		}
		return within("the field "+m.name+"."+name, use(v.codec(t), object, f))
	})
}

// fence goes on both sides of an access, which makes it volatile if the field is.
func fence(f *meta.Field) {
	if f.Flags.IsVolatile() {
		heap.Fence()
	}
}
