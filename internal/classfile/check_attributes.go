package classfile

import "slices"

// An owner is a kind of structure that has attributes.
type owner uint8

const (
	ofClass owner = 1 << iota
	ofField
	ofMethod
	ofCode
	ofComponent

	ofDeclaration = ofClass | ofField | ofMethod | ofComponent
)

// mention returns the words by which HotSpot says whose attribute is repeated.
func (o owner) mention(attribute string) string {
	switch {
	case o == ofClass || o == ofCode || attribute == "Code":
		return ""
	case o == ofField:
		return " for field"
	case o == ofMethod:
		return " for method"
	}
	return " for Record component"
}

type attributeRule struct {
	name    string
	owners  owner
	since   uint16
	repeats bool
}

// attributeRules lists the attributes that the VM knows (JVMS §4.7), commonest first.
// In any other place or earlier version, an attribute is ignored.
var attributeRules = [...]attributeRule{
	{"Code", ofMethod, Java1, false},
	{"LineNumberTable", ofCode, Java1, true},
	{"LocalVariableTable", ofCode, Java1, true},
	{"StackMapTable", ofCode, Java6, false},
	{"Signature", ofDeclaration, Java5, false},
	{"LocalVariableTypeTable", ofCode, Java5, true},
	{"Exceptions", ofMethod, Java1, true},
	{"ConstantValue", ofField, Java1, true}, // a repeat matters only on a static field
	{"SourceFile", ofClass, Java1, false},
	{"InnerClasses", ofClass, Java1, false},
	{"MethodParameters", ofMethod, Java1, false},
	{"EnclosingMethod", ofClass, Java5, false},
	{"BootstrapMethods", ofClass, Java7, false},
	{"NestHost", ofClass, Java11, false},
	{"NestMembers", ofClass, Java11, false},
	{"Record", ofClass, Java16, false},
	{"PermittedSubclasses", ofClass, Java17, false},
	{"SourceDebugExtension", ofClass, Java1, false},
	{"Synthetic", ofClass | ofField | ofMethod, Java1, true},
	{"Deprecated", ofClass | ofField | ofMethod, Java1, true},
	{"RuntimeVisibleAnnotations", ofDeclaration, Java5, false},
	{"RuntimeInvisibleAnnotations", ofDeclaration, Java5, false},
	{"RuntimeVisibleTypeAnnotations", ofDeclaration, Java5, false},
	{"RuntimeInvisibleTypeAnnotations", ofDeclaration, Java5, false},
	{"RuntimeVisibleParameterAnnotations", ofMethod, Java5, false},
	{"RuntimeInvisibleParameterAnnotations", ofMethod, Java5, false},
	{"AnnotationDefault", ofMethod, Java5, false},
}

// attributes makes the checks that all owners share, and passes each other known attribute to check.
// That returns the reader, which must be used up, or an empty one if the contents do not matter.
func (c *checker) attributes(attrs Attributes, of owner, badName string, check func(name string, r reader) reader) {
	var seen uint32
	for index, body := range attrs.all {
		c.expect(index, TagUtf8, badName)
		name := c.Pool.Utf8(index)
		i := slices.IndexFunc(attributeRules[:], func(rule attributeRule) bool { return rule.name == name })
		if i < 0 || attributeRules[i].owners&of == 0 || c.Major < attributeRules[i].since {
			continue
		}
		if seen&(1<<i) != 0 && !attributeRules[i].repeats {
			c.fail("Multiple %s attributes%s", name, of.mention(name))
		}
		seen |= 1 << i
		r := reader{data: body}
		switch name {
		case "Synthetic", "Deprecated":
		case "Signature":
			c.expect(r.u2(), TagUtf8, "Invalid Signature attribute at constant pool index %d")
		default:
			r = check(name, r)
		}
		if !r.exhausted() {
			c.fail("Wrong %s attribute length %d", name, len(body))
		}
	}
}

// unchecked is the check of an attribute whose contents are left to whoever uses them.
func unchecked(string, reader) reader { return reader{} }

func (c *checker) fieldAttributes(field *Member) {
	constants := 0
	c.attributes(field.Attributes, ofField, "Invalid field attribute index %d", func(name string, r reader) reader {
		if name != "ConstantValue" || !field.Flags.IsStatic() {
			return reader{}
		}
		if constants++; constants > 1 {
			c.fail("Duplicate ConstantValue attribute")
		}
		if index := r.u2(); index != 0 && r.exhausted() {
			c.constantValue(field.Descriptor, index)
		}
		return r
	})
}

func (c *checker) constantValue(descriptor string, index uint16) {
	var want Tag
	switch descriptor {
	case "J":
		want = TagLong
	case "F":
		want = TagFloat
	case "D":
		want = TagDouble
	case "B", "C", "I", "S", "Z":
		want = TagInteger
	case "Ljava/lang/String;":
		want = TagString
	}
	switch tag := c.Pool.Tag(index); {
	case int(index) >= c.Pool.Len():
		c.fail("Bad initial value index %d in ConstantValue attribute", index)
	case want == TagInvalid || want == TagString && tag != want:
		c.fail("Bad string initial value")
	case tag != want:
		c.fail("Inconsistent constant value type")
	}
}

func (c *checker) methodAttributes(method *Member, parameterSlots int) {
	needsCode, hasCode := method.Flags&(AccNative|AccAbstract) == 0, false
	c.attributes(method.Attributes, ofMethod, "Invalid method attribute name index %d", func(name string, r reader) reader {
		switch name {
		case "Code":
			if hasCode = true; !needsCode {
				c.fail("Code attribute in native or abstract methods")
			}
			c.code(&r, parameterSlots)
		case "Exceptions":
			c.classes(&r, "Exception name has bad type at constant pool %d")
		case "MethodParameters":
			r.bytes(4 * int(r.u1()))
		default:
			return reader{}
		}
		return r
	})
	if needsCode && !hasCode {
		c.fail("Absent Code attribute in method that is not native or abstract")
	}
}

// classes checks a table of class indexes.
func (c *checker) classes(r *reader, format string) {
	for range r.count(2) {
		c.expect(r.u2(), TagClass, format)
	}
}

func (c *checker) classAttributes() {
	nest, bootstraps := "", -1
	nested := func(name string) {
		if nest != "" {
			c.fail("Conflicting %s and %s attributes", nest, name)
		}
		nest = name
	}
	c.attributes(c.Attributes, ofClass, "Attribute name has bad constant pool index %d", func(name string, r reader) reader {
		switch name {
		case "SourceFile":
			c.expect(r.u2(), TagUtf8, "Invalid SourceFile attribute at constant pool index %d")
		case "InnerClasses":
			if c.innerClasses(&r); c.Major < Java5 && !r.short {
				return reader{} // old compilers got the length wrong
			}
		case "EnclosingMethod":
			if c.Pool.Tag(r.u2()) != TagClass {
				c.fail("Invalid or out-of-bounds class index in EnclosingMethod attribute")
			}
			if method := r.u2(); method != 0 && c.Pool.Tag(method) != TagNameAndType {
				c.fail("Invalid or out-of-bounds method index in EnclosingMethod attribute")
			}
		case "BootstrapMethods":
			bootstraps = c.bootstrapMethods(&r)
		case "NestHost":
			nested(name)
			if index := r.u2(); r.exhausted() {
				c.expect(index, TagClass, "Nest-host class_info_index %d has bad constant type")
			}
		case "NestMembers":
			nested(name)
			c.classes(&r, "Nest member class_info_index %d has bad constant type")
		case "PermittedSubclasses":
			if c.Flags.IsFinal() {
				c.fail("PermittedSubclasses attribute in final class")
			}
			c.classes(&r, "Permitted subclass class_info_index %d has bad constant type")
		case "Record":
			if c.record(&r); r.short {
				c.reject("Truncated class file")
			}
		default:
			return reader{}
		}
		return r
	})
	switch {
	case c.bootstraps > 0 && bootstraps < 0:
		c.fail("Missing BootstrapMethods attribute")
	case c.bootstraps > max(bootstraps, 0):
		c.fail("Short length on BootstrapMethods")
	}
}

func (c *checker) innerClasses(r *reader) {
	type row struct{ inner, outer, name, flags uint16 }
	rows := table(r, 8, func() row { return row{r.u2(), r.u2(), r.u2(), r.u2()} })
	for _, row := range rows {
		c.expect(row.inner, TagClass, "inner_class_info_index %d has bad constant type")
		c.expectOptional(row.outer, TagClass, "outer_class_info_index %d has bad constant type")
		if outer := c.Pool.Class(row.outer); outer != "" && outer[0] == '[' {
			c.fail("Outer class is an array class in InnerClasses attribute")
		}
		c.expectOptional(row.name, TagUtf8, "inner_name_index %d has bad constant type")
		if row.inner == row.outer {
			c.fail("Class is both outer and inner class")
		}
		c.classFlags(Flags(row.flags))
	}
	if _, found := repeated(rows, func(r *row) row { return *r }); found && c.Major >= Java5 {
		c.fail("Duplicate entry in InnerClasses attribute")
	}
}

// bootstrapMethods checks the attribute, and returns the number of methods in it.
func (c *checker) bootstrapMethods(r *reader) int {
	n := r.count(4)
	for range n {
		c.expect(r.u2(), TagMethodHandle, "bootstrap_method_index %d has bad constant type")
		for range r.count(2) {
			switch index := r.u2(); c.Pool.Tag(index) {
			case TagInteger, TagFloat, TagLong, TagDouble, TagClass, TagString, TagMethodHandle, TagMethodType, TagDynamic:
			default:
				c.fail("argument_index %d has bad constant type", index)
			}
		}
	}
	return n
}

func (c *checker) record(r *reader) {
	for range r.count(6) {
		name, descriptor := r.u2(), r.u2()
		c.expect(name, TagUtf8, "Invalid constant pool index %d for name in Record attribute")
		c.expect(descriptor, TagUtf8, "Invalid constant pool index %d for descriptor in Record attribute")
		c.field(c.Pool.Utf8(name), c.Pool.Utf8(descriptor))
		c.attributes(r.attributes(), ofComponent, "Invalid Record attribute name index %d", unchecked)
	}
}
