package verify

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// listing returns the current method's code and tables as HotSpot's VerifyError shows them, for whoever generated
// the class. The tables may be malformed, so it reads them without a verifier's checks.
func (v *verifier) listing() string {
	var b strings.Builder
	b.WriteString("  Bytecode:\n")
	const rowSize = 16
	for at := 0; at < len(v.code.Bytecode); at += rowSize {
		row := ""
		for pair := range slices.Chunk(v.code.Bytecode[at:min(at+rowSize, len(v.code.Bytecode))], 2) {
			row += fmt.Sprintf(" %x", pair)
		}
		fmt.Fprintf(&b, "    %07x:%-40s\n", at, row)
	}
	if len(v.code.Handlers) > 0 {
		b.WriteString("  Exception Handler Table:\n")
	}
	for _, h := range v.code.Handlers {
		fmt.Fprintf(&b, "    bci [%d, %d] => handler: %d\n", h.Start, h.End, h.Target)
	}
	// A verifier of its own takes the error if the table ends too soon.
	r := mapReader{&verifier{}, v.file.Attribute(v.code.Attributes, "StackMapTable")}
	if len(r.data) > 0 {
		b.WriteString("  Stackmap Table:\n")
	}
	for count, bci := r.u2(), -1; count > 0 && r.err == nil; count-- {
		form, delta := r.header()
		bci += delta
		name, rest := r.spellFrame(form)
		fmt.Fprintf(&b, "    %s(@%d%s)\n", name, bci, rest)
	}
	return b.String()
}

func (r *mapReader) spellFrame(form int) (name, rest string) {
	switch {
	case form < sameLocalsOneItem:
		return "same_frame", ""
	case form < reservedFrame:
		return "same_locals_1_stack_item_frame", "," + r.spellItems(1)
	case form < sameLocalsOneItemExtended:
		return "reserved", ""
	case form == sameLocalsOneItemExtended:
		return "same_locals_1_stack_item_extended", "," + r.spellItems(1)
	case form < sameFrameExtended:
		return "chop_frame", "," + strconv.Itoa(sameFrameExtended-form)
	case form == sameFrameExtended:
		return "same_frame_extended", ""
	case form < fullFrame:
		return "append_frame", "," + r.spellItems(form-sameFrameExtended)
	}
	locals := r.spellItems(r.u2())
	return "full_frame", ",{" + locals + "},{" + r.spellItems(r.u2()) + "}"
}

func (r *mapReader) spellItems(count int) string {
	names := [...]string{"Top", "Integer", "Float", "Double", "Long", "Null", "UninitializedThis", "Object", "Uninitialized"}
	var items []string
	for ; count > 0 && r.err == nil; count-- {
		switch tag := r.u1(); {
		case tag < itemObject:
			items = append(items, names[tag])
		case tag <= itemUninitialized:
			items = append(items, fmt.Sprintf("%s[#%d]", names[tag], r.u2()))
		default:
			items = append(items, "BAD:"+strconv.Itoa(tag))
		}
	}
	return strings.Join(items, ",")
}
