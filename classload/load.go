package classload

import (
	"cmp"
	"math"
	"strings"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/meta"
)

// maxDimensions is the most that an array type may have (JVMS §4.4.1).
const maxDimensions = 255

// Load returns the class or array class that a name in internal form means to a loader (JVMS §5.3.1 to §5.3.3).
// If there is none it returns nil, and whatever the loader's own code threw.
func (r *Registry) Load(rt Runtime, loader *meta.Loader, name string) (*meta.Class, error) {
	if loader.Reflective {
		loader = loader.Parent
	}
	if strings.HasPrefix(name, "[") {
		return r.array(name, func(element string) (*meta.Class, error) { return r.Load(rt, loader, element) },
			func(c *meta.Class) (*meta.Class, error) { return r.ArrayOf(rt, c) })
	}
	if c := r.Loaded(loader, name); c != nil {
		return c, nil
	}
	if loader == r.Boot {
		return r.loadBoot(rt, name)
	}
	if !loader.Parallel {
		rt.Lock(loader.Object)
		defer rt.Unlock(loader.Object, 0)
		if r.Feature < noLoaderWaitSince {
			done, err := r.takeTurn(rt, binding{loader, name})
			if err != nil {
				return nil, err
			}
			defer done()
		}
		if c := r.Loaded(loader, name); c != nil {
			return c, nil
		}
	}
	c, err := rt.AskLoader(loader, name)
	if err != nil || c == nil || c.Name != name || c.IsPrimitive() {
		return nil, err
	}
	if r.Loaded(loader, name) == c {
		return c, nil
	}
	if err := r.record(rt, loader, c); err != nil {
		return nil, err
	}
	return c, nil
}

// noLoaderWaitSince is the first supported release whose VM does not take turns for a loader.
const noLoaderWaitSince = 21

// request is a thread's call of loadClass for one name. The lock of the loader guards it.
type request struct {
	thread  Runtime
	awaited bool
}

// takeTurn waits while another thread is asking a loader for the same class. The caller holds the loader's lock,
// so that thread has let go of it by waiting on it, as old loaders do to avoid deadlocks. They count on being woken.
func (r *Registry) takeTurn(rt Runtime, b binding) (done func(), err error) {
	mine := &request{thread: rt}
	for ; err == nil; err = rt.Requested() {
		r.mu.Lock()
		first := cmp.Or(r.asking[b], mine)
		r.asking[b] = first
		r.mu.Unlock()
		if first == mine {
			return func() { r.endTurn(b, mine) }, nil
		} else if first.thread == rt {
			return func() {}, nil
		}
		if !first.awaited {
			first.awaited = true
			rt.Notify(b.loader.Object, true)
		}
		rt.Wait(b.loader.Object, math.MaxInt64)
	}
	return nil, err
}

func (r *Registry) endTurn(b binding, mine *request) {
	r.mu.Lock()
	delete(r.asking, b)
	r.mu.Unlock()
	if mine.awaited {
		mine.thread.Notify(b.loader.Object, true)
	}
}

// Find is Load for a class that needs no loading.
func (r *Registry) Find(loader *meta.Loader, name string) *meta.Class {
	if !strings.HasPrefix(name, "[") {
		return r.Loaded(loader, name)
	}
	c, _ := r.array(name, func(element string) (*meta.Class, error) { return r.Loaded(loader, element), nil },
		func(c *meta.Class) (*meta.Class, error) { return c.Array(), nil })
	return c
}

// array returns the array class with a name, given how to get its element type and each dimension; or nil.
func (r *Registry) array(name string, element func(string) (*meta.Class, error), arrayOf func(*meta.Class) (*meta.Class, error)) (c *meta.Class, err error) {
	rest := strings.TrimLeft(name, "[")
	dimensions := len(name) - len(rest)
	switch {
	case dimensions > maxDimensions:
	case len(rest) == 1 && strings.Contains("ZBCSIJFD", rest):
		c = r.Primitive(bytecode.TypeOf(rest))
	case len(rest) > 2 && rest[0] == 'L' && rest[1] != '[' && rest[len(rest)-1] == ';':
		c, err = element(rest[1 : len(rest)-1])
	}
	for ; dimensions > 0 && c != nil; dimensions-- {
		c, err = arrayOf(c)
	}
	return c, err
}

// loadBoot looks for a class in the module that has its package, or else on the appended path.
func (r *Registry) loadBoot(rt Runtime, name string) (*meta.Class, error) {
	module := r.bootModuleOf(meta.PackageName(name))
	data, path := r.source.find(module.Name, name)
	if data == nil {
		return nil, nil
	}
	d := Definition{Loader: r.Boot, Name: name, Data: data, Source: path, found: true, trusted: path == ""}
	return r.Define(rt, &d)
}

// record notes that a loader has defined or initiated a class, if its constraints allow that (JVMS §5.3.4).
func (r *Registry) record(rt Runtime, loader *meta.Loader, c *meta.Class) error {
	if c.Unloadable {
		if err := rt.Retain(loader, c); err != nil {
			return err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if earlier := r.loaded(loader, c.Name); earlier != nil && earlier != c {
		return duplicate(loader, earlier)
	}
	if err := r.satisfy(loader, c); err != nil {
		return err
	}
	r.loaders.at(loader.Index).classes[c.Name] = c
	return nil
}

func duplicate(loader *meta.Loader, earlier *meta.Class) error {
	return meta.Errorf(meta.LinkageError, "loader %s attempted duplicate %s definition for %s. (%s)",
		loader.Name, Kind(earlier), earlier.JavaName(), PlaceWithParent(earlier))
}
