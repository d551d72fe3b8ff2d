// Package natives gathers the JDK's native methods, which its subpackages supply, one for each area.
//
// A subpackage has a Library, made for each VM, that holds any state and lists its natives by class:
//
//	func (l *Library) Natives(class string) []vm.Native {
//		switch class {
//		case "java/io/RandomAccessFile":
//			return []vm.Native{
//				{Method: "initIDs", Func: vm.Nothing()},
//				{Method: "length", Func: vm.Func1(fileLength)},  // JDK 17
//				{Method: "length0", Func: vm.Func1(fileLength)}, // JDK 21 and 25
//			}
//		}
//		return nil
//	}
//
// The subpackages may import vm and what lies below it. A native returns a Java exception as its error, most
// often from meta.Throw, and makes every call that can block inside Thread.Blocking.
//
// The packages posix, io, nio, net and process serve the class library of Linux, and their files are built only there.
// The others reach the operating system through package platform.
package natives
