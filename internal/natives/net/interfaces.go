//go:build linux

package net

import (
	gonet "net"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

const (
	networkInterface = "java/net/NetworkInterface"
	interfaceAddress = "java/net/InterfaceAddress"
)

var (
	newInterface       = &vm.MethodName{Class: networkInterface, Name: "<init>", Descriptor: "()V"}
	interfaceName      = &vm.RefField{Class: networkInterface, Name: "name"}
	interfaceDisplay   = &vm.RefField{Class: networkInterface, Name: "displayName"}
	interfaceIndex     = &vm.Field[int32]{Class: networkInterface, Name: "index"}
	interfaceAddresses = &vm.RefField{Class: networkInterface, Name: "addrs"}
	interfaceBindings  = &vm.RefField{Class: networkInterface, Name: "bindings"}
	interfaceChildren  = &vm.RefField{Class: networkInterface, Name: "childs"}
	interfaceParent    = &vm.RefField{Class: networkInterface, Name: "parent"}
	interfaceVirtual   = &vm.Field[bool]{Class: networkInterface, Name: "virtual"}

	newBinding       = &vm.MethodName{Class: interfaceAddress, Name: "<init>", Descriptor: "()V"}
	bindingAddress   = &vm.RefField{Class: interfaceAddress, Name: "address"}
	bindingBroadcast = &vm.RefField{Class: interfaceAddress, Name: "broadcast"}
	bindingPrefix    = &vm.Field[int16]{Class: interfaceAddress, Name: "maskLength"}
)

func (l *Library) interfaceNatives() []vm.Native {
	return []vm.Native{
		{Method: "init", Func: vm.Nothing()},
		{Method: "getAll", Func: vm.Func0(l.allInterfaces)},
		{Method: "getByName0", Func: vm.Func1(l.interfaceByName)},
		{Method: "getByIndex0", Func: vm.Func1(l.interfaceByIndex)},
		{Method: "getByInetAddress0", Func: vm.Func1(l.interfaceByAddress)},
		{Method: "boundInetAddress0", Func: vm.Func1(func(t *vm.Thread, address heap.Ref) (bool, error) {
			found, err := l.interfaceByAddress(t, address)
			return found != heap.Null, err
		})},
		{Method: "isUp0", Func: hasFlags(gonet.FlagUp | gonet.FlagRunning)},
		{Method: "isLoopback0", Func: hasFlags(gonet.FlagLoopback)},
		{Method: "isP2P0", Func: hasFlags(gonet.FlagPointToPoint)},
		{Method: "supportsMulticast0", Func: hasFlags(gonet.FlagMulticast)},
		{Method: "getMacAddr0", Func: vm.Func3(hardwareAddress)},
		{Method: "getMTU0", Func: vm.Func2(func(t *vm.Thread, name heap.Ref, _ int32) (int32, error) {
			link, err := linkOf(t, name, "SIOCGIFMTU")
			return int32(link.MTU), err
		})},
	}
}

func (l *Library) devices(t *vm.Thread) ([]*device, error) {
	withIPv6, err := l.stack.HasIPv6(t)
	if err != nil {
		return nil, err
	}
	found, err := posix.Get(t, func() ([]*device, error) { return devices(withIPv6) })
	return found, posix.Throw(SocketException, err)
}

func (l *Library) allInterfaces(t *vm.Thread) (heap.Ref, error) {
	all, err := l.devices(t)
	if len(all) == 0 {
		return heap.Null, err
	}
	return newInterfaces(t, all, heap.Null)
}

// findInterface returns the first device that matches, or else the first alias, or else null.
func (l *Library) findInterface(t *vm.Thread, matches func(*device) bool) (heap.Ref, error) {
	all, err := l.devices(t)
	for _, d := range all {
		all = append(all, d.aliases...)
	}
	if at := slices.IndexFunc(all, matches); at >= 0 {
		return all[at].object(t, heap.Null)
	}
	return heap.Null, err
}

func (l *Library) interfaceByName(t *vm.Thread, name heap.Ref) (heap.Ref, error) {
	return l.findInterface(t, func(d *device) bool { return d.name == t.Text(name) })
}

func (l *Library) interfaceByIndex(t *vm.Thread, index int32) (heap.Ref, error) {
	return l.findInterface(t, func(d *device) bool { return d.index == index })
}

func (l *Library) interfaceByAddress(t *vm.Thread, address heap.Ref) (heap.Ref, error) {
	ip, _ := ipOf(t, address)
	return l.findInterface(t, func(d *device) bool { return d.has(ip) })
}

func newInterfaces(t *vm.Thread, list []*device, parent heap.Ref) (heap.Ref, error) {
	return vm.NewArrayFrom(t, networkInterface, list, func(d *device) (heap.Ref, error) { return d.object(t, parent) })
}

// object returns the NetworkInterface for a device.
func (d *device) object(t *vm.Thread, parent heap.Ref) (heap.Ref, error) {
	object, err := newInterface.New(t)
	if err != nil {
		return heap.Null, err
	}
	name, err := t.NewString(d.name)
	if err != nil {
		return heap.Null, err
	}
	interfaceName.Set(t, object, name)
	interfaceDisplay.Set(t, object, name)
	interfaceIndex.Set(t, object, d.index)
	interfaceParent.Set(t, object, parent)
	interfaceVirtual.Set(t, object, strings.Contains(d.name, ":"))

	address := func(b binding) (heap.Ref, error) {
		made, err := newAddress(t, heap.Null, b.ip, d.index)
		if err == nil && b.ip.Is6() {
			holder6Interface.Set(t, address6Holder.Get(t, made), object)
		}
		return made, err
	}
	addresses, err := vm.NewArrayFrom(t, "java/net/InetAddress", d.bindings, address)
	if err != nil {
		return heap.Null, err
	}
	interfaceAddresses.Set(t, object, addresses)
	bindings, err := vm.NewArrayFrom(t, interfaceAddress, d.bindings, func(b binding) (heap.Ref, error) {
		return b.object(t, t.Element(addresses, slices.Index(d.bindings, b)))
	})
	if err != nil {
		return heap.Null, err
	}
	interfaceBindings.Set(t, object, bindings)
	children, err := newInterfaces(t, d.aliases, object)
	interfaceChildren.Set(t, object, children)
	return object, err
}

// object returns the InterfaceAddress for a binding.
func (b binding) object(t *vm.Thread, address heap.Ref) (heap.Ref, error) {
	object, err := newBinding.New(t)
	if err != nil {
		return heap.Null, err
	}
	bindingAddress.Set(t, object, address)
	bindingPrefix.Set(t, object, int16(b.prefixLength))
	if !b.broadcast.IsValid() {
		return object, nil
	}
	broadcast, err := newAddress(t, heap.Null, b.broadcast, 0)
	bindingBroadcast.Set(t, object, broadcast)
	return object, err
}

// linkOf returns the present state of a device. A failure names the request that the JDK makes for it.
func linkOf(t *vm.Thread, name heap.Ref, request string) (gonet.Interface, error) {
	base, _, _ := strings.Cut(t.Text(name), ":")
	link, err := posix.Get(t, func() (*gonet.Interface, error) { return gonet.InterfaceByName(base) })
	if err != nil {
		return gonet.Interface{}, posix.ThrowDetailed(SocketException, unix.ENODEV, "ioctl("+request+") failed")
	}
	return *link, nil
}

func hasFlags(flags gonet.Flags) vm.Func {
	return vm.Func2(func(t *vm.Thread, name heap.Ref, _ int32) (bool, error) {
		link, err := linkOf(t, name, "SIOCGIFFLAGS")
		return link.Flags&flags == flags, err
	})
}

func hardwareAddress(t *vm.Thread, _, name heap.Ref, _ int32) (heap.Ref, error) {
	link, err := linkOf(t, name, "SIOCGIFHWADDR")
	if len(link.HardwareAddr) == 0 {
		return heap.Null, err
	}
	return t.NewBytes(link.HardwareAddr)
}
