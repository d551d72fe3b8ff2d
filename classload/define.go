package classload

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// Definition is a request to derive a class from a class file.
type Definition struct {
	Loader *meta.Loader
	Name   string // what the class must be called, or "" for whatever the file says
	Data   []byte // which must never change afterwards
	Source string // for the log

	ProtectionDomain, ClassData heap.Ref

	// A Hidden class is named after Name and entered in no loader's table. Unless it is Strong,
	// it can be unloaded while its loader lives. It joins the nest of NestHost, if there is one.
	Hidden, Strong bool
	NestHost       *meta.Class

	Lenient bool // verification is off
	Padded  bool // @Contended counts even if the class is not the JDK's

	found   bool // by the boot loader itself, so that whichever thread defines it first serves all
	trusted bool // not to need format checks
}

// firstMajor is what a feature release adds to its number to get its class-file version.
const firstMajor = 44

// Define derives a class from a class file (JVMS §5.3.5).
func (r *Registry) Define(rt Runtime, d *Definition) (*meta.Class, error) {
	if !d.Loader.Parallel {
		rt.Lock(d.Loader.Object)
		defer rt.Unlock(d.Loader.Object, 0)
	}
	file, err := r.parse(d)
	if err != nil {
		return nil, err
	}
	c := &meta.Class{
		Name: file.Name, File: file, Flags: file.Flags, Type: bytecode.TReference, Loader: d.Loader,
		Hidden: d.Hidden, Unloadable: !d.Loader.Permanent || d.Hidden && !d.Strong,
	}
	if d.Hidden {
		c.Name = cmp.Or(d.Name, c.Name) + r.hiddenSuffix()
	}
	c.Package = r.packageOf(c, d.Source)
	if err := r.loadSupertypes(rt, c); err != nil {
		return nil, err
	}
	if !d.Hidden {
		b := binding{d.Loader, c.Name}
		r.claim(rt, b)
		defer r.release(b)
		if earlier := r.Loaded(d.Loader, c.Name); earlier != nil && d.found {
			return earlier, nil
		} else if earlier != nil {
			return nil, duplicate(d.Loader, earlier)
		}
	}
	if err := r.create(rt, c, d); err != nil {
		return nil, err
	}
	r.log(c, d.Source)
	return c, nil
}

func (r *Registry) parse(d *Definition) (*classfile.File, error) {
	newest := uint16(firstMajor + r.Feature)
	file, err := classfile.ParseNamed(d.Name, d.Data)
	if err != nil || d.Name != "" && d.Name != file.Name {
		// HotSpot looks at the version first, before the file has named itself.
		if version := classfile.Version(cmp.Or(d.Name, "<Unknown>"), d.Data); version != nil {
			err = cmp.Or(version.CheckVersion(newest, r.Preview), err)
		}
		if err != nil {
			return nil, err
		}
	}
	check := file.Check
	switch {
	case d.trusted || d.Hidden && d.Loader == r.Boot: // the latter is code that the JDK generates
		check = file.CheckVersion
	case d.Lenient:
		check = file.CheckLeniently
	}
	if err := check(newest, r.Preview); err != nil {
		return nil, err
	}
	switch {
	case d.Hidden:
	case d.Name != "" && d.Name != file.Name:
		return nil, meta.Errorf(meta.NoClassDefFoundError, "%s (wrong name: %s)", d.Name, file.Name)
	case !d.Loader.Privileged && strings.HasPrefix(file.Name, "java/"):
		return nil, meta.Errorf(meta.SecurityException, "Class loader (instance of): %s tried to load prohibited package name: %s",
			d.Loader.Name, dotted(meta.PackageName(file.Name)))
	}
	return file, nil
}

// hiddenSuffix returns what makes the name of a hidden class unique. It looks like the address that HotSpot uses.
func (r *Registry) hiddenSuffix() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.hidden++
	return fmt.Sprintf("+0x%016x", 0x7f00_0000_0000+r.hidden<<10)
}

// create lays a class out, gives it a mirror and makes it known.
func (r *Registry) create(rt Runtime, c *meta.Class, d *Definition) error {
	if err := r.layOut(c, d.Padded || d.Loader.Privileged); err != nil {
		return err
	}
	if err := r.adopt(rt, c, d.ProtectionDomain, d.ClassData); err != nil {
		return err
	}
	if !d.Hidden {
		return r.record(rt, d.Loader, c)
	}
	host := cmp.Or(d.NestHost, c)
	c.SetNest(&meta.Nest{Host: host})
	if host.Unloadable {
		c.Keep(r.space.Memory, host.Mirror)
	}
	if d.Strong && c.Unloadable {
		return rt.Retain(d.Loader, c)
	}
	return nil
}

func (r *Registry) log(c *meta.Class, source string) {
	if r.Log == nil {
		return
	}
	if source == "" && c.Module().IsNamed() {
		source = "jrt:/" + c.Module().Name
	}
	uptime := time.Since(r.started).Seconds()
	_, _ = fmt.Fprintf(r.Log, "[%.3fs][info][class,load] %s source: %s\n", uptime, c.JavaName(), cmp.Or(source, "__JVM_DefineClass__"))
}
