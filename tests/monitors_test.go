package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/classfile/classasm"
	"jvm.example/jvm/internal/jdk/jdktest"
)

func TestAReturnThatThrowsLeavesTheMonitorToItsHandler(t *testing.T) {
	t.Parallel()
	class := classasm.Class{Major: classfile.Java5, Methods: []classasm.Member{{
		Flags: classfile.AccPublic | classfile.AccStatic, Name: "main", Descriptor: "([Ljava/lang/String;)V",
		Code: `aload_0, monitorenter, from: return, to: .catch from to to java/lang/IllegalMonitorStateException,
			aload_0, monitorexit, bipush 7, invokestatic java/lang/System.exit:(I)V, return`,
	}}}
	folder := t.TempDir()
	write(t, filepath.Join(folder, "T.class"), class.Bytes())
	for engine := range strings.SplitSeq("hotspot,"+*engines, ",") {
		java := launcher(t, engine, jdktest.Newest(t))
		if got := execute(t, folder, nil, java[0], append(java[1:], "T")...); got.status != 7 {
			t.Errorf("%s: got %+v, want status 7", engine, got)
		}
	}
}
