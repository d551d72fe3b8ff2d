package inspect

import (
	"strings"

	"jvm.example/jvm/internal/vm"
)

// WithLocalNames returns a Step hook that first has the JDK's source launcher compile as javac -g does,
// so that locals have names. The launcher has no option for that, so this sets the compiler's own,
// just before its code generator reads it. Whatever the program itself compiles is left alone.
func WithLocalNames(step func(*vm.Thread) error) func(*vm.Thread) error {
	return func(t *vm.Thread) error {
		if t.FP.BCI(t.Memory) == 0 && startsLaunchersGenerator(t) {
			if err := setDebugOption(t); err != nil {
				return err
			}
		}
		return step(t)
	}
}

func startsLaunchersGenerator(t *vm.Thread) bool {
	if m := Top(t).Method; m.Class.Name != "com/sun/tools/javac/jvm/Gen" || m.Name != "<init>" {
		return false
	}
	for a := range t.Walk(t.Space) {
		if IsUsers(a.Method.Class) {
			break
		}
		if strings.HasPrefix(a.Method.Class.Name, "com/sun/tools/javac/launcher/") {
			return true
		}
	}
	return false
}

// setDebugOption calls Options.instance(context).put("-g", "-g"), at the start of the constructor Gen(context).
func setDebugOption(t *vm.Thread) error {
	const (
		options = "com/sun/tools/javac/util/Options"
		context = "com/sun/tools/javac/util/Context"
	)
	class, err := t.LoadClass(Top(t).Method.Class.Loader, options)
	if err != nil {
		return err
	}
	instance := class.DeclaredMethod("instance", "(L"+context+";)L"+options+";")
	put := class.DeclaredMethod("put", "(Ljava/lang/String;Ljava/lang/String;)V")
	if instance == nil || put == nil {
		return nil // a compiler that works otherwise leaves the locals unnamed
	}
	flag, err := t.NewString("-g")
	if err != nil {
		return err
	}
	object, err := t.Invoke(instance, vm.Object(t.FP.Locals(t.Memory).Next(1).Ref()))
	if err == nil {
		_, err = t.Invoke(put, object, vm.Object(flag), vm.Object(flag))
	}
	return err
}
