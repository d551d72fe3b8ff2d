package profile

import (
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"time"
)

// The numbers of the fields of pprof's profile.proto, message by message.
const (
	profileSampleType, profileSample, profileMapping, profileLocation, profileFunction = 1, 2, 3, 4, 5
	profileStrings, profileTime, profileDuration, profilePeriodType, profilePeriod     = 6, 9, 10, 11, 12

	valueType, valueUnit                                        = 1, 2
	sampleLocations, sampleValue, sampleLabel                   = 1, 2, 3
	labelKey, labelText                                         = 1, 2
	mappingID, mappingFunctions, mappingFilenames, mappingLines = 1, 7, 8, 9
	locationID, locationMapping, locationLine                   = 1, 2, 4
	lineFunction, lineNumber                                    = 1, 2
	functionID, functionName, functionFilename                  = 1, 2, 4
)

// message is a protocol buffer.
type message []byte

func (m message) number(field int, v int64) message {
	return binary.AppendUvarint(append(m, byte(field<<3)), uint64(v))
}

func (m message) nested(field int, content []byte) message {
	const lengthDelimited = 2
	return append(binary.AppendUvarint(append(m, byte(field<<3|lengthDelimited)), uint64(len(content))), content...)
}

func (p *Profile) encode() (out message) {
	var texts numbering[string]
	text := func(s string) int64 { return int64(texts.of(s) - 1) }
	text("") // the table has to start with it
	measure := func(kind, unit string) message {
		return message{}.number(valueType, text(kind)).number(valueUnit, text(unit))
	}

	cpu := measure("cpu", "nanoseconds")
	out = out.nested(profileSampleType, measure("samples", "count")).nested(profileSampleType, cpu)
	out = out.nested(profilePeriodType, cpu).number(profilePeriod, int64(period))
	if !p.started.IsZero() {
		out = out.number(profileTime, p.started.UnixNano()).number(profileDuration, int64(time.Since(p.started)))
	}
	// A mapping that has its symbols keeps pprof from looking for a binary.
	out = out.nested(profileMapping, message{}.number(mappingID, 1).number(mappingFunctions, 1).number(mappingFilenames, 1).number(mappingLines, 1))
	for i, s := range p.samples.values {
		m := message{}.nested(sampleLocations, []byte(s.stack))
		m = m.number(sampleValue, p.totals[i].count).number(sampleValue, int64(p.totals[i].time))
		if s.thread != "" {
			m = m.nested(sampleLabel, message{}.number(labelKey, text("thread")).number(labelText, text(s.thread)))
		}
		out = out.nested(profileSample, m)
	}
	for i, l := range p.locations.values {
		line := message{}.number(lineFunction, int64(l.function)).number(lineNumber, int64(l.line))
		out = out.nested(profileLocation, message{}.number(locationID, int64(i+1)).number(locationMapping, 1).nested(locationLine, line))
	}
	for i, f := range p.functions.values {
		m := message{}.number(functionID, int64(i+1)).number(functionName, text(f.name)).number(functionFilename, text(f.file))
		out = out.nested(profileFunction, m)
	}
	for _, s := range texts.values {
		out = out.nested(profileStrings, []byte(strings.ToValidUTF8(s, "\uFFFD")))
	}
	return out
}

func writeCompressed(w io.Writer, data []byte) error {
	compressor := gzip.NewWriter(w)
	_, err := compressor.Write(data)
	return errors.Join(err, compressor.Close())
}
