//go:build linux

// Package nio supplies the natives of sun.nio.fs and sun.nio.ch: the default file system, channels and selectors.
// It imports net, posix, vm and what lies below them.
package nio

import (
	"slices"
	"sync"

	"jvm.example/jvm/internal/natives/net"
	"jvm.example/jvm/internal/vm"
)

// Library is the natives of this package, with the state that they keep for one VM.
type Library struct {
	stack       net.Stack
	directories handles[directory]
	mountTables handles[mountTable]
	mappings    mappings
}

// New returns the natives for one VM.
func New() *Library { return &Library{mappings: mappings{limit: sync.OnceValue(mappingLimit)}} }

// Natives implements vm.Library.
func (l *Library) Natives(class string) []vm.Native {
	switch class {
	case "sun/nio/fs/UnixNativeDispatcher":
		return slices.Concat(fileNatives(), attributeNatives(), userNatives(), l.directoryNatives(), l.mountNatives())
	case "sun/nio/fs/LinuxNativeDispatcher":
		return slices.Concat(l.mountNatives(), copyNatives())
	case "sun/nio/fs/UnixCopyFile", "sun/nio/fs/UnixFileSystem":
		return copyNatives()
	case "sun/nio/fs/LinuxWatchService":
		return watchNatives()
	case "sun/nio/ch/FileDispatcherImpl", "sun/nio/ch/UnixFileDispatcherImpl":
		return slices.Concat(streamNatives(fileStatus), closeNatives(), fileChannelNatives(), l.mappings.natives(), transferNatives())
	case "sun/nio/ch/UnixDispatcher":
		return closeNatives()
	case "sun/nio/ch/FileChannelImpl":
		return l.fileChannel17Natives()
	case "sun/nio/ch/FileKey":
		return fileKeyNatives()
	case "java/nio/MappedMemoryUtils":
		return mappedMemoryNatives()
	case "sun/nio/ch/IOUtil":
		return utilityNatives()
	case "sun/nio/ch/NativeThread":
		return threadNatives()
	case "sun/nio/ch/Net":
		return slices.Concat(l.socketNatives(), optionNatives(), multicastNatives(), readinessNatives())
	case "sun/nio/ch/SocketDispatcher":
		return streamNatives(socketStatus)
	case "sun/nio/ch/DatagramDispatcher":
		return slices.Concat(streamNatives(datagramStatus), closeNatives())
	case "sun/nio/ch/DatagramChannelImpl":
		return datagramNatives()
	case "sun/nio/ch/NativeSocketAddress":
		return socketAddressNatives()
	case "sun/nio/ch/UnixDomainSockets":
		return unixDomainNatives()
	case "sun/nio/ch/InheritedChannel":
		return inheritedNatives()
	case "sun/nio/ch/UnixAsynchronousSocketChannelImpl":
		return []vm.Native{{Method: "checkConnect", Func: vm.Void1(checkConnect)}}
	case "sun/nio/ch/EPoll":
		return epollNatives()
	case "sun/nio/ch/EventFD":
		return eventNatives()
	case "sun/nio/ch/PollSelectorImpl":
		return []vm.Native{{Method: "poll", Func: vm.Func3(pollArray)}}
	}
	return nil
}
