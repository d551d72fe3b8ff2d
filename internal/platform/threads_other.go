//go:build !linux

package platform

func CurrentThread() int32 { return 0 }
func Interrupt(int32)      {}
