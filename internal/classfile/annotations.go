package classfile

// maxAnnotationDepth bounds the nesting of element values, which are skipped by recursion.
const maxAnnotationDepth = 64

// HasAnnotation reports whether attrs hold a run-time visible annotation of the type, such as "Ljava/lang/Deprecated;".
func (f *File) HasAnnotation(attrs Attributes, descriptor string) bool {
	_, found := f.AnnotationText(attrs, descriptor)
	return found
}

// AnnotationText is HasAnnotation that also returns the annotation's first element, if that is a string.
// It stops quietly at a malformed annotation, whose faults are reflection's to report.
func (f *File) AnnotationText(attrs Attributes, descriptor string) (text string, found bool) {
	r := f.openSince(Java5, attrs, "RuntimeVisibleAnnotations")
	for range r.count(4) {
		if index := r.u2(); !r.short && f.Pool.Utf8(index) == descriptor {
			if elements, _, tag := r.u2(), r.u2(), r.u1(); elements > 0 && tag == 's' {
				text = f.Pool.Utf8(r.u2())
			}
			return text, true
		}
		r.skipElementPairs(0)
	}
	return "", false
}

func (r *reader) skipElementPairs(depth int) {
	for range r.count(5) {
		r.u2()
		r.skipElementValue(depth)
	}
}

// skipElementValue steps over an element_value (JVMS §4.7.16.1).
func (r *reader) skipElementValue(depth int) {
	if depth > maxAnnotationDepth {
		r.overrun()
	}
	switch r.u1() {
	case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z', 's', 'c':
		r.u2()
	case 'e':
		r.u4()
	case '@':
		r.u2()
		r.skipElementPairs(depth + 1)
	case '[':
		for range r.count(3) {
			r.skipElementValue(depth + 1)
		}
	default:
		r.overrun()
	}
}
