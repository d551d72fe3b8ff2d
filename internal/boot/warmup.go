package boot

import (
	"fmt"
	"strings"

	"jvm.example/jvm/classload"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/classfile/classasm"
	"jvm.example/jvm/internal/vm"
)

// The warm-up is a class that does once what most programs do early, so that an image has the library's code
// for that loaded, initialised and rewritten, and the method-handle forms for it generated. It is assembled
// and not compiled, since a runtime may have no compiler.

const (
	warmUpClass = "jdk/internal/misc/ImageWarmUp"

	anObject      = "Ljava/lang/Object;"
	aString       = "Ljava/lang/String;"
	aStream       = "Ljava/util/stream/Stream;"
	aMethodType   = "Ljava/lang/invoke/MethodType;"
	aMethodHandle = "Ljava/lang/invoke/MethodHandle;"
	aCallSite     = "Ljava/lang/invoke/CallSite;"
	linkerStart   = "(Ljava/lang/invoke/MethodHandles$Lookup;" + aString

	staticHandle  = "handle:6:method:"
	lambdaLinker  = staticHandle + "java/lang/invoke/LambdaMetafactory.metafactory:" + linkerStart + aMethodType + aMethodType + aMethodHandle + aMethodType + ")" + aCallSite
	concatLinker  = staticHandle + "java/lang/invoke/StringConcatFactory.makeConcatWithConstants:" + linkerStart + aMethodType + aString + "[" + anObject + ")" + aCallSite
	recordsLinker = staticHandle + "java/lang/runtime/ObjectMethods.bootstrap:" + linkerStart + "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;" + aString + "[" + aMethodHandle + ")" + anObject
)

// The lists of types that lambdas capture, concatenations join and records hold. L is a String.
var (
	captures = [...]string{"", "L", "I", "J", "LL", "LI", "IL", "LLL", "LLLL"}
	joins    = [...]string{"L", "I", "J", "D", "Z", "C", "LL", "LI", "IL", "II", "LJ", "LLL"}
	records  = [...]string{"L", "I", "LL", "LI", "II", "LJDZ"}
)

// warmUpSource is the warm-up class as it is put together.
type warmUpSource struct {
	classasm.Class
	code, bootstraps []string
}

func warmUp(t *vm.Thread, withCompiler bool) error {
	s := &warmUpSource{Class: classasm.Class{Name: warmUpClass, Major: classfile.Java17}}
	s.lambdas()
	s.concatenations()
	s.recordMethods()
	s.streams()
	s.formats()
	s.classLoading()
	s.Attributes = []string{fmt.Sprint("BootstrapMethods ", len(s.bootstraps), " ", strings.Join(s.bootstraps, " "))}
	s.method("run", "()V", ".limits 16 4,"+strings.Join(s.code, ",")+", return")
	class, err := t.DefineClass(&classload.Definition{Loader: t.BootLoader(), Data: s.Bytes()})
	if err == nil {
		_, err = t.Invoke(class.DeclaredMethod("run", "()V"))
	}
	if err == nil && withCompiler {
		err = warmUpCompiler(t)
	}
	return err
}

func (s *warmUpSource) add(statements ...string) { s.code = append(s.code, statements...) }

func (s *warmUpSource) method(name, descriptor, code string) {
	s.Methods = append(s.Methods, classasm.Member{Flags: classfile.AccPrivate | classfile.AccStatic, Name: name, Descriptor: descriptor, Code: code})
}

// dynamic adds an invokedynamic instruction.
func (s *warmUpSource) dynamic(name, descriptor, linker string, arguments ...string) {
	s.add(fmt.Sprintf("invokedynamic indy:%d:%s:%s", len(s.bootstraps), name, descriptor))
	s.bootstraps = append(s.bootstraps, fmt.Sprint(linker, " ", len(arguments), " ", strings.Join(arguments, " ")))
}

// push pushes a value of each type, and returns their descriptors.
func (s *warmUpSource) push(types string) string {
	for _, letter := range types {
		switch letter {
		case 'L':
			s.add("ldc_w string:text")
		case 'J':
			s.add("lconst_1")
		case 'D':
			s.add("dconst_1")
		default:
			s.add("iconst_1")
		}
	}
	return strings.ReplaceAll(types, "L", aString)
}

// lambda pushes a lambda that captures some values and runs code.
func (s *warmUpSource) lambda(function, name, descriptor, captured, code string) {
	body, parameters := fmt.Sprint("lambda$", len(s.Methods)), s.push(captured)
	s.method(body, "("+parameters+descriptor[1:], code)
	s.dynamic(name, "("+parameters+")L"+function+";", lambdaLinker,
		"type:"+descriptor, staticHandle+warmUpClass+"."+body+":("+parameters+descriptor[1:], "type:"+descriptor)
}

func (s *warmUpSource) lambdas() {
	for _, captured := range captures {
		s.lambda("java/lang/Runnable", "run", "()V", captured, "return")
		s.add("invokeinterface java/lang/Runnable.run:()V 1")
	}
	for _, reference := range []string{
		"handle:5:method:java/lang/String.length:()I",
		"handle:9:imethod:java/lang/CharSequence.toString:()" + aString,
		"handle:8:method:java/lang/StringBuilder.<init>:(" + aString + ")V",
	} {
		s.dynamic("apply", "()Ljava/util/function/Function;", lambdaLinker, "type:("+anObject+")"+anObject, reference, "type:("+aString+")"+anObject)
		s.add("pop")
	}
}

func (s *warmUpSource) concatenations() {
	for _, types := range joins {
		for _, end := range []string{"", "."} {
			s.dynamic("join", "("+s.push(types)+")"+aString, concatLinker, "string:"+strings.Repeat("=\x01", len(types))+end)
			s.add("pop")
		}
	}
}

// recordMethods links toString, hashCode and equals as for records that have some of the class's fields.
func (s *warmUpSource) recordMethods() {
	const self = "L" + warmUpClass + ";"
	for _, letter := range "LIJDZ" {
		s.Fields = append(s.Fields, classasm.Member{Name: string(letter), Descriptor: strings.Replace(string(letter), "L", aString, 1)})
	}
	for _, types := range records {
		arguments := []string{"class:" + warmUpClass, "string:" + strings.Join(strings.Split(types, ""), ";")}
		for _, letter := range types {
			arguments = append(arguments, fmt.Sprintf("handle:1:field:%s.%c:%s", warmUpClass, letter, strings.Replace(string(letter), "L", aString, 1)))
		}
		for _, m := range [...][2]string{{"toString", "(" + self + ")" + aString}, {"hashCode", "(" + self + ")I"}, {"equals", "(" + self + anObject + ")Z"}} {
			for range classfile.Parameters(m[1]) {
				s.add("new " + warmUpClass)
			}
			s.dynamic(m[0], m[1], recordsLinker, arguments...)
			s.add("pop")
		}
	}
}

// call adds a call of a method, which is named with its descriptor.
func (s *warmUpSource) call(op bytecode.Op, method string) {
	if op == bytecode.Invokeinterface {
		method += fmt.Sprint(" ", 1+classfile.ParameterSlots(method[strings.IndexByte(method, '('):]))
	}
	s.add(op.String() + " " + method)
}

func (s *warmUpSource) streams() {
	const stream, collector = "java/util/stream/Stream.", "Ljava/util/stream/Collector;"
	for i, collect := range []string{"toList:()", "toSet:()", "joining:(Ljava/lang/CharSequence;)"} {
		s.push("LL")
		s.add("invokestatic imethod:java/util/List.of:(" + anObject + anObject + ")Ljava/util/List;")
		if i == 0 {
			s.add("invokeinterface java/util/List.stream:()" + aStream + " 1")
		} else {
			s.add("invokeinterface java/util/List.toArray:()["+anObject+" 1", "invokestatic imethod:"+stream+"of:(["+anObject+")"+aStream)
		}
		s.lambda("java/util/function/Predicate", "test", "("+anObject+")Z", "", "iconst_1, ireturn")
		s.call(bytecode.Invokeinterface, stream+"filter:(Ljava/util/function/Predicate;)"+aStream)
		s.lambda("java/util/function/Function", "apply", "("+anObject+")"+anObject, "", "aload_0, areturn")
		s.call(bytecode.Invokeinterface, stream+"map:(Ljava/util/function/Function;)"+aStream)
		if !strings.HasSuffix(collect, "()") {
			s.push("L")
		}
		s.add("invokestatic java/util/stream/Collectors." + collect + collector)
		s.call(bytecode.Invokeinterface, stream+"collect:("+collector+")"+anObject)
		s.add("pop")
	}
}

// formats uses String.format, regular expressions and System.out's way of printing.
func (s *warmUpSource) formats() {
	s.add("ldc_w string:%s%5d%.2f%%%n", "iconst_3", "anewarray java/lang/Object")
	for i, types := range []string{"L", "I", "D"} {
		s.add("dup", fmt.Sprint("iconst_", i))
		if s.push(types); types != "L" {
			box := map[string]string{"I": "java/lang/Integer", "D": "java/lang/Double"}[types]
			s.add(fmt.Sprintf("invokestatic %s.valueOf:(%s)L%[1]s;", box, types))
		}
		s.add("aastore")
	}
	s.add("invokestatic java/lang/String.format:("+aString+"["+anObject+")"+aString,
		`ldc_w string:([a-z]+)\s*|\d`, "ldc_w string:$1", "invokevirtual java/lang/String.replaceAll:("+aString+aString+")"+aString, "astore_0",
		"new java/io/PrintStream", "dup", "new java/io/BufferedOutputStream", "dup",
		"new java/io/ByteArrayOutputStream", "dup", "invokespecial java/io/ByteArrayOutputStream.<init>:()V",
		"invokespecial java/io/BufferedOutputStream.<init>:(Ljava/io/OutputStream;)V",
		"iconst_1", "invokespecial java/io/PrintStream.<init>:(Ljava/io/OutputStream;Z)V",
		"aload_0", "invokevirtual java/io/PrintStream.println:("+aString+")V")
}

// classLoading looks for a class in a folder and finds it in a jar, both of which every JDK has.
func (s *warmUpSource) classLoading() {
	const loader = "java/net/URLClassLoader"
	s.add("ldc_w string:java.home", "invokestatic java/lang/System.getProperty:("+aString+")"+aString, "astore_0",
		"new "+loader, "dup", "iconst_2", "anewarray java/net/URL")
	for i, path := range []string{"lib", "lib/jrt-fs.jar"} {
		s.add("dup", fmt.Sprint("iconst_", i), "new java/io/File", "dup", "aload_0", "ldc_w string:"+path,
			"invokespecial java/io/File.<init>:("+aString+aString+")V", "invokevirtual java/io/File.getCanonicalFile:()Ljava/io/File;",
			"invokestatic sun/net/www/ParseUtil.fileToEncodedURL:(Ljava/io/File;)Ljava/net/URL;", "aastore")
	}
	s.add("aconst_null", "invokespecial "+loader+".<init>:([Ljava/net/URL;Ljava/lang/ClassLoader;)V", "dup",
		"invokevirtual "+loader+".getUnnamedModule:()Ljava/lang/Module;", "ldc_w string:jdk.internal.jimage.ImageStrings",
		"invokestatic java/lang/Class.forName:(Ljava/lang/Module;"+aString+")Ljava/lang/Class;", "pop",
		"invokevirtual "+loader+".close:()V")
}
