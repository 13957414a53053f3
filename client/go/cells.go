package isoclass

import (
	"slices"
	"strconv"
	"unicode/utf8"
	"unsafe"

	"isoclass/internal/pb"
)

// cells is a column's values as they travel, whatever their Go type.
type cells interface {
	len() int
	// width is the bytes of one cell.
	width() int
	// bytes is a view of the rows [first, first+count).
	bytes(first, count int) []byte
	// gather returns `size` new cells that start with those of the given ascending rows.
	gather(rows []int32, size int) cells
	// values is the slice that a user sees.
	values() any
}

type slice[T any] []T

func (s slice[T]) len() int    { return len(s) }
func (s slice[T]) width() int  { return int(unsafe.Sizeof(*new(T))) }
func (s slice[T]) values() any { return []T(s) }

func (s slice[T]) bytes(first, count int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s[first:first+count]))), count*s.width())
}

func (s slice[T]) gather(rows []int32, size int) cells { return slice[T](gather(s, rows, size)) }

func gather[T any](source []T, rows []int32, size int) []T {
	out := make([]T, size)
	if len(rows) == len(source) {
		copy(out, source)
		return out
	}
	for i, row := range rows {
		out[i] = source[row]
	}
	return out
}

// A wireColumn is a column in the form that travels. Only strings are copied to make one.
type wireColumn struct {
	kind  pb.ColumnType
	cells cells
	nulls []bool
	// For strings, whose cells are then int32 indices into it.
	dictionary []string
}

func newWireColumn(column Column) (wireColumn, error) {
	wire := wireColumn{nulls: column.Nulls}
	switch values := column.Values.(type) {
	case []float64:
		wire.kind, wire.cells = pb.ColumnType_COLUMN_TYPE_FLOAT64, slice[float64](values)
	case []float32:
		wire.kind, wire.cells = pb.ColumnType_COLUMN_TYPE_FLOAT32, slice[float32](values)
	case []int:
		wire.kind, wire.cells = pb.ColumnType_COLUMN_TYPE_INT64, slice[int](values)
		if strconv.IntSize == 32 {
			wire.kind = pb.ColumnType_COLUMN_TYPE_INT32
		}
	case []int64:
		wire.kind, wire.cells = pb.ColumnType_COLUMN_TYPE_INT64, slice[int64](values)
	case []int32:
		wire.kind, wire.cells = pb.ColumnType_COLUMN_TYPE_INT32, slice[int32](values)
	case []int16:
		wire.kind, wire.cells = pb.ColumnType_COLUMN_TYPE_INT16, slice[int16](values)
	case []int8:
		wire.kind, wire.cells = pb.ColumnType_COLUMN_TYPE_INT8, slice[int8](values)
	case []uint64:
		wire.kind, wire.cells = pb.ColumnType_COLUMN_TYPE_UINT64, slice[uint64](values)
	case []uint32:
		wire.kind, wire.cells = pb.ColumnType_COLUMN_TYPE_UINT32, slice[uint32](values)
	case []uint16:
		wire.kind, wire.cells = pb.ColumnType_COLUMN_TYPE_UINT16, slice[uint16](values)
	case []uint8:
		wire.kind, wire.cells = pb.ColumnType_COLUMN_TYPE_UINT8, slice[uint8](values)
	case []bool:
		wire.kind, wire.cells = pb.ColumnType_COLUMN_TYPE_BOOL, slice[bool](values)
	case []string:
		wire.kind, wire.cells = pb.ColumnType_COLUMN_TYPE_STRING, make(slice[int32], len(values))
	default:
		return wire, invalid("table", "column %q holds a %T, not a slice of numbers, bools or strings", column.Name, values)
	}
	if wire.nulls != nil && len(wire.nulls) != wire.cells.len() {
		return wire, invalid("table", "column %q has %d values but %d null flags", column.Name, wire.cells.len(), len(wire.nulls))
	}
	if texts, ok := column.Values.([]string); ok {
		return wire, wire.encodeStrings(column.Name, texts)
	}
	return wire, nil
}

func (c *wireColumn) isNull(row int) bool { return c.nulls != nil && c.nulls[row] }

func (c *wireColumn) encodeStrings(name string, texts []string) error {
	codes, known := c.cells.(slice[int32]), map[string]int32{}
	for row, text := range texts {
		if c.isNull(row) {
			continue
		}
		code, ok := known[text]
		if !ok {
			if !utf8.ValidString(text) {
				return invalid("table", "row %d of column %q is not valid UTF-8", row, name)
			}
			code = int32(len(c.dictionary))
			known[text] = code
			c.dictionary = append(c.dictionary, text)
		}
		codes[row] = code
	}
	return nil
}

// read returns the rows [first, first+count), without copying their values.
func (c *wireColumn) read(first, count int) *pb.ColumnChunk {
	chunk := &pb.ColumnChunk{Values: c.cells.bytes(first, count)}
	if c.nulls != nil && slices.Contains(c.nulls[first:first+count], true) {
		chunk.Validity = validityOf(c.nulls[first : first+count])
	}
	return chunk
}

// gather returns a column of `size` rows that starts with the given ascending rows of this one.
func (c *wireColumn) gather(rows []int32, size int) wireColumn {
	out := wireColumn{kind: c.kind, cells: c.cells.gather(rows, size), dictionary: c.dictionary}
	if c.nulls != nil {
		out.nulls = gather(c.nulls, rows, size)
	}
	return out
}

// write fills the rows [first, first+count) from a reply.
func (c *wireColumn) write(first, count int, chunk *pb.ColumnChunk) error {
	if len(chunk.Values) != count*c.cells.width() {
		return malformed("values of the wrong length")
	}
	if c.kind == pb.ColumnType_COLUMN_TYPE_BOOL && slices.ContainsFunc(chunk.Values, func(b byte) bool { return b > 1 }) {
		return malformed("a bool other than 0 or 1")
	}
	copy(c.cells.bytes(first, count), chunk.Values)
	if len(chunk.Validity) == 0 {
		return nil
	}
	if c.nulls == nil || len(chunk.Validity) != bitmapBytes(count) {
		return malformed("nulls that do not match the input")
	}
	for i := range count {
		c.nulls[first+i] = !bit(chunk.Validity, i)
	}
	return nil
}

// values is the slice that a user sees. A null string is empty.
func (c *wireColumn) values() (any, error) {
	if c.kind != pb.ColumnType_COLUMN_TYPE_STRING {
		return c.cells.values(), nil
	}
	texts := make([]string, c.cells.len())
	for row, code := range c.cells.(slice[int32]) {
		if c.isNull(row) {
			continue
		}
		if code < 0 || int(code) >= len(c.dictionary) {
			return nil, malformed("a string outside its dictionary")
		}
		texts[row] = c.dictionary[code]
	}
	return texts, nil
}
