//go:build linux

package nio

import "testing"

func TestMountTablesFollowFstab(t *testing.T) {
	table := mountTable{lines: []string{"# a comment\n", "\n", "/dev/a /my\\040disk\text4  rw,relatime 0 0\n", "none /short\n"}}
	for _, want := range [][4]string{{"/dev/a", "/my disk", "ext4", "rw,relatime"}, {"none", "/short"}, {}} {
		if got, ok := table.nextEntry(); got != want || ok != (want[0] != "") {
			t.Errorf("nextEntry() = %q, %t, want %q", got, ok, want)
		}
	}
}
