package vm

import (
	"io"
	"maps"
	"slices"
	"strings"

	"jvm.example/jvm/classload"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/gc"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/image"
	"jvm.example/jvm/internal/meta"
)

// saved is the root of an image.
type saved struct {
	registry classload.Saved
	heap     gc.Saved
	interned image.Table[heap.Ref]
	names    image.Table[heap.Ref]
	roots    image.List[heap.Ref] // the mirrors, what their classes keep, and the interned strings
}

// Retire drops the roots of the VM's one thread and collects, so that only what the classes hold is left to save.
func (t *Thread) Retire() {
	t.Bind(nil, nil)
	t.Unpin(t.mainGroup)
	t.Carrier, t.Current, t.ScopedValueCache = heap.Null, heap.Null, heap.Null
	t.CloseScope(0)
	for t.Collect(); t.Collector().DropPending(); {
		t.Collect()
	}
}

// SaveImage writes an image of a VM that has retired. Mentions chooses the classes whose strings Mentions will know.
func (t *Thread) SaveImage(w io.Writer, key string, mentions func(*meta.Class) bool) error {
	roots, names := slices.Collect(maps.Values(t.interned.strings)), map[string]heap.Ref{}
	for c := range t.Classes {
		roots = append(append(roots, c.Mirror), t.Kept(c.ClassBlock)...)
		for i := range c.Methods {
			if m := &c.Methods[i]; m.Kind == meta.Native {
				m.Kind = meta.Unprepared // it has to be bound again
				m.Native.Store(0)
			}
		}
		if c.File != nil && mentions(c) {
			addDottedStrings(names, c)
		}
	}
	slices.Sort(roots)
	b := t.NewImage()
	registry, err := t.Registry.Save(b)
	if err != nil {
		return err
	}
	root := saved{
		registry, t.Collector().Save(b), image.PutTable(b, t.interned.strings), image.PutTable(b, names), image.Put(b, slices.Compact(roots)),
	}
	return image.Write(w, key, b, root, root.heap.End)
}

// addDottedStrings adds the string constants that a class has used, and that look like the name of a property.
func addDottedStrings(names map[string]heap.Ref, c *meta.Class) {
	for index := uint16(1); int(index) < c.File.Pool.Len(); index++ {
		if text := c.File.Pool.String(index); c.File.Pool.Tag(index) == classfile.TagString && strings.Contains(text, ".") {
			if r := c.Resolved(index); r != nil && r.Err == nil {
				names[text] = heap.Ref(r.Value)
			}
		}
	}
}

// Restore gives a VM that has run nothing the classes and objects of an image. After an error it can only be closed.
func (vm *VM) Restore(r io.Reader, key string) error {
	root, top, err := image.Read[saved](r, key, vm.Memory)
	if err != nil {
		return err
	}
	vm.Registry.Restore(&root.registry, top)
	vm.Collector().Restore(root.heap)
	vm.image = *root
	return nil
}

// IsRestored reports whether the VM has started from an image.
func (vm *VM) IsRestored() bool { return vm.image.heap.End != heap.Null }

// Mentions reports whether the code that ran to make the VM's image used a name, such as that of a property.
func (vm *VM) Mentions(name string) bool { return vm.image.names.Find(vm.Memory, name) != heap.Null }

// adoptSavedMethods points the methods of the image at this VM's code, and starts their counters.
func (t *Thread) adoptSavedMethods() {
	if t.Code == nil {
		return
	}
	entries := t.Code.Entries(t)
	for m := range t.SavedMethods {
		m.Entry, m.Counter = entries[m.Kind], t.StitchThreshold
	}
}
