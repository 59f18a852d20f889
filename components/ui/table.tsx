import type { ReactNode } from 'react'
import { cn } from './cn'
import { OnceInteractive } from './once-interactive'

export interface Column<Row> {
  header: string
  cell(row: Row): ReactNode
  /** A width class such as `w-32`. Columns without one share the rest. */
  width?: string
  align?: 'end'
  /** Left out when the table is narrower than 48rem (`md`) or 60rem (`lg`), until rows stack and have room again. */
  hideBelow?: keyof typeof HIDDEN
  /** Left out when rows stack, to keep each of them short. */
  hideStacked?: boolean
  /**
   * A column of checkboxes or buttons: its header is read out but not shown, unless `headerCell` replaces it. Only the
   * browser renders its cells, since their menus, tooltips and dialogs are the slowest part of a row.
   */
  control?: boolean
  headerCell?: ReactNode
}

interface TableProps<Row> {
  label: string
  columns: Column<Row>[]
  rows: Row[]
  rowKey(row: Row): string
  /** Shown in place of the table when there is no row. */
  empty?: ReactNode
}

const HEADER_STYLE =
  'h-8 truncate bg-subtle/50 px-2.5 font-medium first:rounded-l-lg first:pl-4 last:rounded-r-lg last:pr-4'

const HIDDEN = { md: '@lg:@max-3xl:hidden', lg: '@lg:@max-[60rem]:hidden' }

/** Cells are cut to fit. Where there is no room for columns, a row becomes a title over labelled lines. */
export function Table<Row>({ label, columns, rows, rowKey, empty }: TableProps<Row>): ReactNode {
  if (rows.length === 0 && empty) return empty
  const title = columns.find((column) => !column.control)
  const shared = (column: Column<Row>): string =>
    cn(
      column.align && '@lg:text-right',
      column.hideBelow && HIDDEN[column.hideBelow],
      column.hideStacked && '@max-lg:hidden',
    )
  const layouts = columns.map((column) => {
    const labelled = !column.control && column !== title
    const className = cn(
      '@lg:h-11 min-w-0 @lg:px-1.5 @lg:py-1 @lg:first:pl-3 @lg:last:pr-3',
      column === title && 'flex-1',
      labelled && 'order-1 @max-lg:flex basis-full items-baseline gap-3',
      shared(column),
    )
    return { column, labelled, className }
  })
  return (
    <div className="@container min-w-0">
      <table aria-label={label} className="@max-lg:block w-full table-fixed text-sm">
        <thead className="@max-lg:hidden text-left text-muted text-xs">
          <tr>
            {columns.map((column) => (
              <th key={column.header} scope="col" className={cn(HEADER_STYLE, column.width, shared(column))}>
                {column.headerCell ?? <span className={cn(column.control && 'sr-only')}>{column.header}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="@max-lg:block @max-lg:border-t">
          {rows.map((row) => (
            <tr
              key={rowKey(row)}
              className="@max-lg:flex flex-wrap items-center gap-x-3 gap-y-1 border-b @max-lg:py-3 @lg:hover:bg-subtle/30"
            >
              {layouts.map(({ column, labelled, className }) => (
                <td key={column.header} className={className}>
                  {labelled && <span className="@lg:hidden w-24 shrink-0 text-muted text-xs">{column.header}</span>}
                  {/* The padding leaves room for a focus ring inside the clipped box. */}
                  <div className="@max-lg:-m-1 min-w-0 flex-1 truncate p-1">
                    {column.control ? (
                      <OnceInteractive fallback={<div className="size-4" />}>{column.cell(row)}</OnceInteractive>
                    ) : (
                      column.cell(row)
                    )}
                  </div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

/** A cell's quieter second line. */
export function CellNote({ wrap, children }: { wrap?: boolean; children: ReactNode }): ReactNode {
  return (
    <div
      title={typeof children === 'string' ? children : undefined}
      className={cn('text-muted text-xs', wrap ? 'whitespace-normal' : 'truncate')}
    >
      {children}
    </div>
  )
}
