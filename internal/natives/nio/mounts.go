//go:build linux

package nio

import (
	"slices"
	"strings"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// mountTable stands for an open file in the format of fstab(5), which one thread reads a line at a time.
type mountTable struct {
	lines []string
	next  int
}

// mountFields are those of a UnixMountEntry, in the order of a line's.
var mountFields = [...]vm.RefField{
	{Class: "sun/nio/fs/UnixMountEntry", Name: "name"},
	{Class: "sun/nio/fs/UnixMountEntry", Name: "dir"},
	{Class: "sun/nio/fs/UnixMountEntry", Name: "fstype"},
	{Class: "sun/nio/fs/UnixMountEntry", Name: "opts"},
}

func (l *Library) mountNatives() []vm.Native {
	return []vm.Native{
		{Method: "init()V", Func: vm.Nothing()},
		{Method: "setmntent0", Func: vm.Func2(l.openMounts)},
		{Method: "getlinelen", Func: vm.Func1(l.mountLineLength)},
		{Method: "rewind", Func: vm.Void1(l.rewindMounts)},
		{Method: "getmntent0", Func: vm.Func4(l.readMount)},
		{Method: "endmntent", Func: vm.Void1(func(_ *vm.Thread, handle int64) error {
			l.mountTables.remove(handle)
			return nil
		})},
	}
}

func (l *Library) openMounts(t *vm.Thread, path, _ int64) (int64, error) {
	text, err := posix.ReadFile(t, posix.CString(path))
	if err != nil {
		return 0, unixException(t, err)
	}
	return l.mountTables.add(&mountTable{lines: slices.Collect(strings.Lines(text))}), nil
}

func (l *Library) mountLineLength(t *vm.Thread, handle int64) (int32, error) {
	table, err := l.mountTables.get(handle)
	if err != nil || table.next == len(table.lines) {
		return -1, unixException(t, err)
	}
	table.next++
	return int32(len(table.lines[table.next-1])), nil
}

func (l *Library) rewindMounts(t *vm.Thread, handle int64) error {
	table, err := l.mountTables.get(handle)
	if err == nil {
		table.next = 0
	}
	return unixException(t, err)
}

// readMount fills in the next entry, or returns -1 after the last.
func (l *Library) readMount(t *vm.Thread, handle int64, entry heap.Ref, _ int64, _ int32) (int32, error) {
	table, err := l.mountTables.get(handle)
	if err != nil {
		return -1, unixException(t, err)
	}
	fields, ok := table.nextEntry()
	if !ok {
		return -1, nil
	}
	for i, field := range fields {
		value, err := t.NewBytes([]byte(field))
		if err != nil {
			return -1, err
		}
		mountFields[i].Set(t, entry, value)
	}
	return 0, nil
}

func (m *mountTable) nextEntry() (fields [len(mountFields)]string, ok bool) {
	for m.next < len(m.lines) {
		words := strings.FieldsFunc(m.lines[m.next], func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' })
		m.next++
		if len(words) > 0 && words[0][0] != '#' {
			escapes := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`, `\\`, `\`)
			for i := range copy(fields[:], words) {
				fields[i] = escapes.Replace(fields[i])
			}
			return fields, true
		}
	}
	return fields, false
}
