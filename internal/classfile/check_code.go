package classfile

import (
	"encoding/binary"
	"slices"
)

const maxCodeLength = 65535

// code checks a Code attribute, except for its instructions, which are the verifier's.
func (c *checker) code(r *reader, parameterSlots int) {
	if len(r.data) >= 8 {
		if length := binary.BigEndian.Uint32(r.data[4:]); length == 0 || length > maxCodeLength {
			c.fail("Invalid method Code length %d", length)
		}
	}
	var code Code
	if code.read(r); !r.exhausted() {
		c.fail("Code segment has wrong length")
		return
	}
	if parameterSlots > code.MaxLocals {
		c.fail("Arguments can't fit into locals")
	}
	for _, h := range code.Handlers {
		switch {
		case h.Start >= h.End || int(h.End) > len(code.Bytecode):
			c.fail("Illegal exception table range")
		case int(h.Target) >= len(code.Bytecode):
			c.fail("Illegal exception table handler")
		case h.CatchType != 0 && c.Pool.Tag(h.CatchType) != TagClass:
			c.fail("Catch type in exception table has bad constant type")
		}
	}
	c.locals, c.typed = c.locals[:0], c.typed[:0]
	c.attributes(code.Attributes, ofCode, "Invalid code attribute name index %d", func(name string, r reader) reader {
		switch name {
		case "LineNumberTable":
			for range r.count(4) {
				if start := int(r.u4() >> 16); start >= len(code.Bytecode) {
					c.fail("Invalid pc in LineNumberTable")
				}
			}
		case "LocalVariableTable":
			c.locals = c.localVariables(&r, &code, name, c.locals)
		case "LocalVariableTypeTable":
			c.typed = c.localVariables(&r, &code, name, c.typed)
		default:
			return reader{}
		}
		return r
	})
	if c.Major >= Java5 && len(c.locals) > 0 {
		c.matchLocalVariables()
	}
}

// A localKey identifies a row of a local-variable table by its start, length, slot and, in the low bits, name.
type localKey uint64

func (c *checker) localVariables(r *reader, code *Code, table string, keys []localKey) []localKey {
	for range r.count(10) {
		start, length, name, descriptor, slot := r.u2(), r.u2(), r.u2(), r.u2(), r.u2()
		switch {
		case int(start) >= len(code.Bytecode):
			c.fail("Invalid start_pc %d in %s", start, table)
		case int(start)+int(length) > len(code.Bytecode):
			c.fail("Invalid length %d in %s", length, table)
		case c.Pool.Tag(name) != TagUtf8:
			c.fail("Name index %d in %s has bad constant type", name, table)
		case c.Pool.Tag(descriptor) != TagUtf8:
			c.fail("Signature index %d in %s has bad constant type", descriptor, table)
		}
		size := 1
		if table == "LocalVariableTypeTable" {
			c.fieldName(c.Pool.Utf8(name))
		} else if c.field(c.Pool.Utf8(name), c.Pool.Utf8(descriptor)); c.err == nil {
			size = Slots(c.Pool.Utf8(descriptor))
		}
		if int(slot)+size > code.MaxLocals {
			c.fail("Invalid index %d in %s", slot, table)
		}
		keys = append(keys, localKey(start)<<48|localKey(length)<<32|localKey(slot)<<16|localKey(name))
	}
	return keys
}

// matchLocalVariables checks that no variable is listed twice, and that each generic one is also a plain one.
func (c *checker) matchLocalVariables() {
	distinct := func(table string, keys []localKey) {
		slices.Sort(keys)
		for i := 1; i < len(keys); i++ {
			if keys[i] == keys[i-1] {
				c.fail("Duplicated %s attribute entry for '%s'", table, c.Pool.Utf8(uint16(keys[i])))
			}
		}
	}
	distinct("LocalVariableTable", c.locals)
	for _, key := range c.typed {
		if _, found := slices.BinarySearch(c.locals, key); !found {
			c.reject("LVTT entry for '%s' in class file %s does not match any LVT entry", c.Pool.Utf8(uint16(key)), c.Name)
		}
	}
	distinct("LocalVariableTypeTable", c.typed)
}
