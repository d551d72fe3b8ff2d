// Package classload creates classes and keeps track of them (JVMS §5.3): where the boot loader finds class files,
// what each name means to each loader, how objects and vtables are laid out, and what modules and loader
// constraints allow.
//
// It runs no Java code and makes no Java objects, and asks a Runtime for both. It imports its subpackages,
// meta and what lies below that.
package classload

import (
	"io"
	"sync"
	"time"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/image"
	"jvm.example/jvm/internal/meta"
)

// Runtime is the VM, as the thread that is loading a class sees it. Each thread has its own.
type Runtime interface {
	// LoadClass is Load for a class that has to exist: it throws NoClassDefFoundError.
	LoadClass(loader *meta.Loader, name string) (*meta.Class, error)
	// AskLoader calls the loadClass method of a loader other than the boot loader. Its result may be nil.
	AskLoader(loader *meta.Loader, name string) (*meta.Class, error)
	// MakeMirror gives a new class its java.lang.Class, which stays a root until the caller's scope ends.
	MakeMirror(c *meta.Class, protectionDomain, classData heap.Ref) error
	// Retain makes an unloadable class live for as long as a loader does.
	Retain(loader *meta.Loader, c *meta.Class) error

	Lock(object heap.Ref)
	Unlock(object heap.Ref, base uint32) bool
	Wait(object heap.Ref, timeout time.Duration) bool
	Notify(object heap.Ref, all bool)
	Requested() error
	Blocking(func())
}

// Config says where the boot loader finds classes, and which class files are acceptable.
type Config struct {
	Image   string              // the path of the JDK's lib/modules
	Append  []string            // -Xbootclasspath/a
	Patches map[string][]string // --patch-module, by module
	Feature int                 // the JDK's feature release
	Preview bool
	Log     io.Writer // -verbose:class, or nil
}

// Registry holds the classes, loaders and modules of one VM.
type Registry struct {
	Config
	Boot     *meta.Loader
	JavaBase *meta.Module

	started    time.Time
	space      *meta.Space
	source     *bootSource
	primitives [bytecode.TVoid + 1]*meta.Class
	mirrorSize uint32 // of a mirror that has no static fields

	// mu guards all that follows. It is never held across anything that blocks or allocates a Java object,
	// so it is free whenever the world is stopped.
	mu          sync.Mutex
	loaders     table[dictionary]
	modules     table[module]
	claims      map[binding]chan struct{} // the classes being created; a channel is made by the first to wait
	deriving    map[binding][]derivation
	asking      map[binding]*request     // of loaders that are not parallel capable
	constraints map[string][]*constraint // by class name
	roots       roots
	hidden      uint64 // how many hidden classes there have been
}

// dictionary is what the registry knows of one loader.
type dictionary struct {
	loader   *meta.Loader
	classes  map[string]*meta.Class // those that it defined or initiated, but for arrays
	saved    image.Table[heap.Addr] // more of them, in the image that the VM started from
	packages map[string]*pkg
	modules  map[string]bool // the names of its modules
}

// binding is a name as one loader sees it.
type binding struct {
	loader *meta.Loader
	name   string
}

// New opens the boot loader's sources, and returns a registry with no classes.
func New(space *meta.Space, config Config) (*Registry, error) {
	source, err := openBootSource(config)
	if err != nil {
		return nil, err
	}
	r := &Registry{
		Config: config, space: space, source: source, started: time.Now(),
		Boot:        &meta.Loader{Name: "'bootstrap'", Privileged: true, Permanent: true, Parallel: true},
		claims:      map[binding]chan struct{}{},
		deriving:    map[binding][]derivation{},
		asking:      map[binding]*request{},
		constraints: map[string][]*constraint{},
	}
	r.addLoader(r.Boot, heap.Null, bootPackagesHint)
	r.JavaBase = &meta.Module{Name: "java.base", Loader: r.Boot}
	r.JavaBase.Index = r.modules.add(&module{Module: r.JavaBase})
	if err := r.measureMirrors(); err != nil {
		_ = r.Close()
		return nil, err
	}
	return r, nil
}

// bootPackagesHint is about how many packages the boot loader has once the library has started.
const bootPackagesHint = 600

// Close releases the boot loader's sources, which the names of its classes point into.
func (r *Registry) Close() error { return r.source.close() }

// ImageBytes returns the JDK's lib/modules, as it is mapped.
func (r *Registry) ImageBytes() []byte { return r.source.image.Bytes() }

// Loader returns the loader whose Index is in *index. If that is still 0, it registers fresh and stores its Index there.
// With a nil fresh it then returns nil.
func (r *Registry) Loader(index *int32, fresh *meta.Loader, unnamedModule heap.Ref) *meta.Loader {
	r.mu.Lock()
	defer r.mu.Unlock()
	if *index != 0 {
		return r.loaders.at(*index).loader
	}
	if fresh != nil {
		r.addLoader(fresh, unnamedModule, 0)
		*index = fresh.Index
	}
	return fresh
}

func (r *Registry) addLoader(l *meta.Loader, unnamedModule heap.Ref, hint int) {
	l.Unnamed = &meta.Module{Object: unnamedModule, Loader: l}
	l.Index = r.loaders.add(&dictionary{
		loader: l, classes: map[string]*meta.Class{}, packages: make(map[string]*pkg, hint), modules: map[string]bool{},
	})
	r.roots.add(l.Object, l.Permanent)
}

// Loaded returns the class that a loader has defined or initiated under a name, which is not an array's; or nil.
func (r *Registry) Loaded(loader *meta.Loader, name string) *meta.Class {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.loaded(loader, name)
}

func (r *Registry) loaded(loader *meta.Loader, name string) *meta.Class {
	d := r.loaders.at(loader.Index)
	if c := d.classes[name]; c != nil {
		return c
	}
	if addr := d.saved.Find(r.space.Memory, name); addr != 0 {
		return r.space.ClassAt(addr)
	}
	return nil
}

// claim waits until no other thread is creating the class, and makes others wait until release.
func (r *Registry) claim(rt Runtime, b binding) {
	for {
		r.mu.Lock()
		done, taken := r.claims[b]
		if taken && done == nil {
			done = make(chan struct{})
		}
		r.claims[b] = done
		r.mu.Unlock()
		if !taken {
			return
		}
		rt.Blocking(func() { <-done })
	}
}

func (r *Registry) release(b binding) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if done := r.claims[b]; done != nil {
		close(done)
	}
	delete(r.claims, b)
}

// table numbers values from 1, so that a Java object can name one in an int field that starts as 0.
type table[T any] struct {
	entries []*T
	free    []int32
}

func (t *table[T]) add(v *T) int32 {
	if n := len(t.free); n > 0 {
		index := t.free[n-1]
		t.free, t.entries[index-1] = t.free[:n-1], v
		return index
	}
	t.entries = append(t.entries, v)
	return int32(len(t.entries))
}

func (t *table[T]) at(index int32) *T { return t.entries[index-1] }

func (t *table[T]) remove(index int32) { t.entries[index-1], t.free = nil, append(t.free, index) }

func (t *table[T]) all(yield func(*T) bool) {
	for _, v := range t.entries {
		if v != nil && !yield(v) {
			return
		}
	}
}
