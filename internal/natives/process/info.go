//go:build linux

package process

import (
	"cmp"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

const (
	processInfo = "java/lang/ProcessHandleImpl$Info"
	unixSystem  = "com/sun/security/auth/module/UnixSystem"
)

var (
	infoCommand     = &vm.RefField{Class: processInfo, Name: "command"}
	infoCommandLine = &vm.RefField{Class: processInfo, Name: "commandLine"}
	infoArguments   = &vm.RefField{Class: processInfo, Name: "arguments"}
	infoUser        = &vm.RefField{Class: processInfo, Name: "user"}
	infoStartTime   = &vm.Field[int64]{Class: processInfo, Name: "startTime"}
	infoTotalTime   = &vm.Field[int64]{Class: processInfo, Name: "totalTime"}
)

// describe fills in as much of a ProcessHandle.Info as can be found out.
func (l *Library) describe(t *vm.Thread, info heap.Ref, pid int64) error {
	if s, ok := readStatus(t, pid); ok {
		infoStartTime.Set(t, info, l.bootTime(t)+s.started.Milliseconds())
		infoTotalTime.Set(t, info, s.used.Nanoseconds())
	}
	var stat unix.Stat_t
	if unix.Stat(procPath(pid, ""), &stat) == nil {
		if err := setText(t, infoUser, info, account(t, stat.Uid).Username); err != nil {
			return err
		}
	}
	return describeCommand(t, info, pid)
}

// describeCommand keeps to HotSpot's limits: the arguments end at an empty one, and a command line that fills
// a page is cut there and not split.
func describeCommand(t *vm.Thread, info heap.Ref, pid int64) error {
	executable, _ := posix.Get(t, func() (string, error) { return os.Readlink(procPath(pid, "exe")) })
	block, _ := posix.ReadFile(t, procPath(pid, "cmdline"))
	block = block[:min(len(block), os.Getpagesize())]
	words := strings.Split(block, "\x00")
	line, cut := strings.Join(words, " "), len(block) == os.Getpagesize()
	if executable == "" || cut {
		if err := setText(t, infoCommandLine, info, line); err != nil {
			return err
		}
	}
	if err := setText(t, infoCommand, info, cmp.Or(executable, words[0])); err != nil || cut || words[0] == "" {
		return err
	}
	if end := slices.Index(words, ""); end >= 0 {
		words = words[:end]
	}
	arguments, err := posix.DecodeAll(t, words[1:])
	infoArguments.Set(t, info, arguments)
	return err
}

// setText leaves the field null for an empty text.
func setText(t *vm.Thread, field *vm.RefField, object heap.Ref, text string) error {
	if text == "" {
		return nil
	}
	value, err := posix.Decode(t, text)
	field.Set(t, object, value)
	return err
}

// account returns an empty one for a user that the system does not list.
func account(t *vm.Thread, uid uint32) user.User {
	found, err := posix.Get(t, func() (*user.User, error) { return user.LookupId(strconv.FormatUint(uint64(uid), 10)) })
	if err != nil {
		return user.User{}
	}
	return *found
}

// describeUser fills in a UnixSystem. The platform loader defines that class, so no vm.Field can name its fields.
func describeUser(t *vm.Thread, system heap.Ref) error {
	class := t.ClassOf(system)
	for class.Name != unixSystem {
		class = class.Super
	}
	set := func(field string, of bytecode.BasicType, value vm.Value) {
		t.Store(system, uintptr(class.DeclaredField(field, "").Offset), of, value)
	}
	me := account(t, uint32(os.Getuid()))
	group, err := strconv.ParseInt(me.Gid, 10, 64)
	if err != nil {
		group = int64(os.Getgid())
	}
	set("uid", bytecode.TLong, vm.Long(int64(os.Getuid())))
	set("gid", bytecode.TLong, vm.Long(group))
	if me.Username != "" {
		name, err := posix.Decode(t, me.Username)
		if err != nil {
			return err
		}
		set("username", bytecode.TReference, vm.Object(name))
	}
	ids, _ := os.Getgroups() // it fails only if they change meanwhile
	groups := make([]int64, len(ids))
	for i, id := range ids {
		groups[i] = int64(id)
	}
	array, err := vm.NewPrimitives(t, bytecode.TLong, groups)
	set("groups", bytecode.TReference, vm.Object(array))
	return err
}
