package isoclass

import (
	"math"
	"slices"

	"isoclass/internal/pb"
)

// A reply checks the messages of a changes-only answer, and joins them with the input.
type reply struct {
	input *upload
	sizes *pb.Sizes
	// The input rows that stay, among the first `covered`.
	kept    []int32
	covered int
	// Nil until every kept row is known.
	columns []wireColumn
	lineage Lineage
	written int
	report  *Report
}

func (r *reply) add(response *pb.ResampleResponse) error {
	switch part := response.Part.(type) {
	case *pb.ResampleResponse_Sizes:
		return r.addSizes(part.Sizes)
	case *pb.ResampleResponse_Kept:
		return r.addKept(part.Kept)
	case *pb.ResampleResponse_Rows:
		return r.addRows(part.Rows)
	case *pb.ResampleResponse_Report:
		r.report = part.Report
	}
	return nil
}

func (r *reply) finish() (*Result, error) {
	if r.columns == nil || r.report == nil || r.written != len(r.lineage.Parent) {
		return nil, malformed("it ends early")
	}
	table := make(Table, len(r.columns))
	for j, column := range r.columns {
		values, err := column.values()
		if err != nil {
			return nil, err
		}
		schema := r.input.header.Columns[j]
		table[j] = Column{Name: schema.Name, Values: values, Nulls: column.nulls, Categorical: schema.Categorical}
	}
	return &Result{table, r.lineage, r.report}, nil
}

func (r *reply) addSizes(sizes *pb.Sizes) error {
	if r.sizes != nil {
		return malformed("two sizes")
	}
	if int64(sizes.KeptRows) > int64(r.input.rows) || int64(sizes.KeptRows)+int64(sizes.AddedRows) > math.MaxInt32 {
		return malformed("too many rows")
	}
	r.sizes = sizes
	r.kept = make([]int32, 0, sizes.KeptRows)
	if int(sizes.KeptRows) < r.input.rows {
		return nil
	}
	for row := range int32(r.input.rows) {
		r.kept = append(r.kept, row)
	}
	return r.beginOutput()
}

func (r *reply) addKept(kept *pb.KeptRows) error {
	count := int(kept.RowCount)
	if r.sizes == nil || r.columns != nil || count > r.input.rows-r.covered || len(kept.Bitmap) != bitmapBytes(count) {
		return malformed("kept rows that do not match the input")
	}
	for i := range count {
		if bit(kept.Bitmap, i) {
			r.kept = append(r.kept, int32(r.covered+i))
		}
	}
	if r.covered += count; r.covered < r.input.rows {
		return nil
	}
	return r.beginOutput()
}

func (r *reply) beginOutput() error {
	if len(r.kept) != int(r.sizes.KeptRows) {
		return malformed("kept rows that differ in number")
	}
	size := len(r.kept) + int(r.sizes.AddedRows)
	for _, column := range r.input.columns {
		r.columns = append(r.columns, column.gather(r.kept, size))
	}
	r.lineage = Lineage{make([]bool, size), make([]int32, size), slices.Repeat([]int32{NoPartner}, size)}
	r.written = copy(r.lineage.Parent, r.kept)
	for row := r.written; row < size; row++ {
		r.lineage.Synthetic[row] = true
	}
	return nil
}

func (r *reply) addRows(rows *pb.OutputRows) error {
	count, columns := int(rows.GetChunk().GetRowCount()), rows.GetChunk().GetColumns()
	if r.columns == nil || !rows.Synthetic || count > len(r.lineage.Parent)-r.written {
		return malformed("rows that were not announced")
	}
	if len(columns) != len(r.columns) {
		return malformed("the wrong number of columns")
	}
	for j, chunk := range columns {
		if err := r.columns[j].write(r.written, count, chunk); err != nil {
			return err
		}
	}
	if err := r.writeIndices(r.lineage.Parent[r.written:][:count], rows.Parents, 0); err != nil {
		return err
	}
	if err := r.writeIndices(r.lineage.Partner[r.written:][:count], rows.Partners, NoPartner); err != nil {
		return err
	}
	r.written += count
	return nil
}

func (r *reply) writeIndices(out slice[int32], encoded []byte, least int32) error {
	if len(encoded) != len(out)*out.width() {
		return malformed("lineage of the wrong length")
	}
	copy(out.bytes(0, len(out)), encoded)
	if slices.ContainsFunc(out, func(row int32) bool { return row < least || int(row) >= r.input.rows }) {
		return malformed("lineage outside the input")
	}
	return nil
}
