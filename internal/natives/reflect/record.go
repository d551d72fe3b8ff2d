package reflect

import (
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

const componentClass = "java/lang/reflect/RecordComponent"

var (
	componentClazz           = &vm.RefField{Class: componentClass, Name: "clazz"}
	componentName            = &vm.RefField{Class: componentClass, Name: "name"}
	componentType            = &vm.RefField{Class: componentClass, Name: "type"}
	componentAccessor        = &vm.RefField{Class: componentClass, Name: "accessor"}
	componentSignature       = &vm.RefField{Class: componentClass, Name: "signature"}
	componentAnnotations     = &vm.RefField{Class: componentClass, Name: "annotations"}
	componentTypeAnnotations = &vm.RefField{Class: componentClass, Name: "typeAnnotations"}
)

func isRecord(c *meta.Class) bool {
	return c.File != nil && c.File.Super == "java/lang/Record" && c.Flags.IsFinal() && c.File.Record() != nil
}

func getRecordComponents(t *vm.Thread, c *meta.Class) (heap.Ref, error) {
	components := c.File.Record()
	if components == nil {
		return heap.Null, nil
	}
	if err := t.Link(c); err != nil {
		return heap.Null, err
	}
	return vm.NewArrayFrom(t, componentClass, components, func(rc classfile.RecordComponent) (heap.Ref, error) {
		b := &builder{Thread: t, from: c}
		component := b.object(componentClass)
		if b.err != nil {
			return heap.Null, b.err
		}
		componentClazz.Set(t, component, c.Mirror)
		componentName.Set(t, component, b.interned(rc.Name))
		componentType.Set(t, component, b.mirror(rc.Descriptor))
		if accessor := c.DeclaredMethod(rc.Name, "()"+rc.Descriptor); accessor != nil {
			componentAccessor.Set(t, component, b.step(func() (heap.Ref, error) { return NewExecutable(t, accessor) }))
		}
		if signature := c.File.Signature(rc.Attributes); signature != "" {
			componentSignature.Set(t, component, b.interned(signature))
		}
		componentAnnotations.Set(t, component, b.attribute(rc.Attributes, annotations))
		componentTypeAnnotations.Set(t, component, b.attribute(rc.Attributes, typeAnnotations))
		return component, b.err
	})
}
