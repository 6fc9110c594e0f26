"""The sentences for each decision taken while reading. `notes.py` fills them in."""

# By code: what was done, for one thing and for several, and how to have it otherwise.
WORDING: dict[str, tuple[str, str | None, str | None]] = {
    "encoding": (
        "The file was read as {encoding} text.",
        None,
        "If names look garbled, give {o_encoding}.",
    ),
    "sheet": (
        "The sheet “{sheet}” was read, and not the workbook’s others.",
        None,
        "To read another, give {o_sheet}.",
    ),
    "folder": (
        "The folder’s one file was read.",
        "The folder’s {count} files were read as one table.",
        None,
    ),
    "files": ("That is in {first}.", "That is in {first}, and the like is in {others}.", None),
    "title_lines": (
        "Line {lines}, above the table, was set aside: “{text}”.",
        "Lines {lines}, above the table, were set aside. They begin “{text}”.",
        "If the columns’ names are on another line, give {o_header}.",
    ),
    "units_lines": ("Line {lines}, under the columns’ names, was read as their units.", None, None),
    "label_lines": (
        "Line {lines}, under the columns’ names, was read as their labels.",
        None,
        None,
    ),
    "theme_lines": (
        "Line {lines}, over the columns’ names, was read as their themes.",
        None,
        None,
    ),
    "codebook_strangers": (
        "The codebook describes {columns}, which the table does not have.",
        None,
        None,
    ),
    "code_lines": ("Line {lines} gives each series a transformation code.", None, None),
    "own_steps": (
        "Each series was transformed as its code says.",
        None,
        "To analyse the figures as they stand, set {o_preprocess} to “none”.",
    ),
    "window": ("Only the dates from {first} to {last} were taken, as asked.", None, None),
    "outlier_cells": (
        "One figure, in {columns}, lay over {ranges} interquartile ranges from its median, and "
        "was treated as a gap.",
        "{count} figures lay over {ranges} interquartile ranges from their medians, and were "
        "treated as gaps. They are in {columns}.",
        None,
    ),
    "within_entity": (
        "The means within each of the {count} values of {columns} were taken out.",
        None,
        None,
    ),
    "within_period": ("The means within each of the {count} periods were taken out.", None, None),
    "fixed_in_entity": (
        "{columns} never changes within an entity, so it is left out.",
        "{columns} never change within an entity, so they are left out.",
        None,
    ),
    "fixed_in_period": (
        "{columns} is the same for all entities in each period, so it is left out.",
        "{columns} are the same for all entities in each period, so they are left out.",
        None,
    ),
    "outlier_cells_briefly": (
        "One extreme figure, in {columns}, was treated as a gap.",
        "{count} extreme figures were treated as gaps.",
        None,
    ),
    "table_lines_briefly": ("The file’s next table, “{text}”, was not used.", None, None),
    "slices_briefly": (
        "The file also has figures for subgroups, under {columns}; only the totals were used.",
        None,
        None,
    ),
    "header_lines": ("Lines {lines} were read together as the columns’ names.", None, None),
    "section_lines": (
        "Line {lines} is a heading within the table, and was set aside: “{text}”.",
        "Some lines are headings within the table, and were set aside. The first is “{text}”.",
        None,
    ),
    "table_lines": (
        "The file goes on with another table at line {lines}, which was not read: “{text}”.",
        None,
        "To read it, give its number in {o_table}.",
    ),
    "gap_codes": (
        "{labels} was read as a gap, as the file’s notes say.",
        "{labels} were read as gaps, as the file’s notes say.",
        None,
    ),
    "spread": (
        "The file has one figure a line, in {values}. Each value of {column} was made a variable.",
        None,
        "To choose other columns, give {o_variables_from} and {o_values_from}.",
    ),
    "transposed": (
        "The file has its variables in rows. Each value of {column} was made a variable.",
        None,
        "To keep the layout, switch {o_transpose} off.",
    ),
    "slices": (
        "Only the totals were taken: the figures where {conditions}.",
        None,
        "To take a part instead, give {o_where}.",
    ),
    "annotation_lines": (
        "Line {lines}, under the columns’ names, is not data and was set aside: “{text}”.",
        "Lines {lines}, under the columns’ names, are not data and were set aside. "
        "They begin “{text}”.",
        None,
    ),
    "footnote_lines": (
        "Line {lines}, below the table, was set aside: “{text}”.",
        "Lines {lines}, below the table, were set aside. They begin “{text}”.",
        None,
    ),
    "no_header": (
        "The first line was read as data, and the columns are called X1, X2 and so on.",
        None,
        "If a line holds their names, give {o_header}.",
    ),
    "stubs": (
        "Blank or merged cells in {columns} were given the label above them.",
        None,
        "If they are gaps, write NA in them.",
    ),
    "ungrouped": (
        "One row has no {column}. It is analysed, but belongs to no group.",
        "{count} rows have no {column}. They are analysed, but belong to no group.",
        None,
    ),
    "labels": ("The rows are labelled by {column}.", None, None),
    "unnamed_labels": (
        "The rows are labelled by column {position}, which has no name.",
        None,
        None,
    ),
    "private_labels": (
        "{columns} does not label the rows, since it is excluded or holds contact details.",
        None,
        None,
    ),
    "private_keys": (
        "{columns} is excluded or holds contact details, so numbers stand for its values.",
        "{columns} are excluded or hold contact details, so numbers stand for their values.",
        "To see the values of such a column, do not exclude it: it is no variable anyway.",
    ),
    "repeated_labels": (
        "Some rows share a label, such as “{example}”, so their {by} was added to tell them apart.",
        None,
        None,
    ),
    "numbered_labels": (
        "Some rows share a label, such as “{example}”, so their row numbers were added to tell "
        "them apart.",
        None,
        None,
    ),
    "time": (
        "The rows are dated by {columns}, from {first} to {last}, and taken in time order.",
        None,
        None,
    ),
    "holes": ("The dates have one break.", "The dates have {count} breaks.", None),
    "panel": (
        "The table is a panel: {entity} names {count} entities, observed by {columns}.",
        None,
        "To choose other units, give {o_cluster}.",
    ),
    "panel_unused": (
        "Each {entity} is observed by {columns}, but {o_cluster} sets other units, so the rows are "
        "treated as undated.",
        None,
        None,
    ),
    "repeated_dates": (
        "Dates repeat in {columns}, and no column tells the rows of one date apart, so the rows "
        "are treated as undated.",
        None,
        "If they belong to entities, name that column in {o_cluster}.",
    ),
    "repeated_periods": (
        "Some {entity} has the same date twice in {columns}, so the rows are treated as undated.",
        None,
        None,
    ),
    "similar_levels": (
        "{column} holds both “{one}” and “{other}”, which count as different.",
        None,
        "If they are the same, spell them alike.",
    ),
    "where": ("{kept} of the {rows} rows were chosen, those where {conditions}.", None, None),
    "excluded_rows": (
        "One row was left out on request: {labels}.",
        "{count} rows were left out on request: {labels}.",
        None,
    ),
    "totals": (
        "One row was set aside as a total or summary of others: {labels}.",
        "{count} rows were set aside as totals or summaries of others: {labels}.",
        "To keep such rows, set {o_totals} to “keep”.",
    ),
    "aggregates": (
        "One row was set aside as an aggregate of countries: {labels}.",
        "{count} rows were set aside as aggregates of countries: {labels}.",
        "To keep such rows, set {o_totals} to “keep”.",
    ),
    "row_numbers": (
        "{columns} numbers the rows, so it is not a variable.",
        "{columns} number the rows, so they are not variables.",
        "To analyse such a column, name it in {o_columns}.",
    ),
    "codes": (
        "{columns} holds codes, so it is not a variable.",
        "{columns} hold codes, so they are not variables.",
        "To analyse such a column, name it in {o_columns}.",
    ),
    "dates": (
        "{columns} holds years or dates, so it is not a variable.",
        "{columns} hold years or dates, so they are not variables.",
        None,
    ),
    "bookkeeping": (
        "{columns} describes how the figures were collected, so it is not a variable.",
        "{columns} describe how the figures were collected, so they are not variables.",
        None,
    ),
    "aggregate_columns": (
        "{columns} was set aside as an aggregate of other columns.",
        "{columns} were set aside as aggregates of other columns.",
        "To keep such columns, set {o_totals} to “keep”.",
    ),
    "text_columns": (
        "{columns} holds text or categories, so it is not a variable.",
        "{columns} hold text or categories, so they are not variables.",
        "To analyse categories, name them in {o_categorical}.",
    ),
    "unreadable_column": (
        "{column} was left out: it has figures, but most of its cells, such as “{text}”, are not "
        "numbers.",
        None,
        "If such cells are gaps, list them in {o_missing_values}.",
    ),
    "empty_columns": (
        "{columns} was left out because it is empty.",
        "{columns} were left out because they are empty.",
        None,
    ),
    "sparse_columns": (
        "{columns} was left out because it is more than half empty.",
        "{columns} were left out because they are more than half empty.",
        "To keep such a column, name it in {o_columns}.",
    ),
    "constant_columns": (
        "{columns} was left out because it does not vary.",
        "{columns} were left out because they do not vary.",
        None,
    ),
    "absorbed": (
        "{columns} was left out because it does not vary within the fixed effects.",
        "{columns} were left out because they do not vary within the fixed effects.",
        None,
    ),
    "disguised": (
        "{columns} was left out because it is the target in disguise: one is computed from the "
        "other.",
        "{columns} were left out because they are the target in disguise: they are computed from "
        "it.",
        "To keep such a predictor, list it with the others in {o_columns}.",
    ),
    "first_periods": (
        "One row was left out because it has no previous period to subtract.",
        "{count} rows were left out because they have no previous period to subtract.",
        None,
    ),
    "even_columns": (
        "{columns} moves by the same amount in every period, so its changes were left out.",
        "{columns} move by the same amount in every period, so their changes were left out.",
        None,
    ),
    "across": (
        "The columns are periods, so the differences run from each to the next.",
        None,
        None,
    ),
    "first_columns": (
        "{columns} was left out because it has no previous period to subtract.",
        "{columns} were left out because they have no previous period to subtract.",
        None,
    ),
    "incomplete_rows": (
        "One of the {rows} rows was left out for missing values in {columns}.",
        "{count} of the {rows} rows ({share}) were left out for missing values in {columns}.",
        None,
    ),
    "incomplete_rows_briefly": (
        "One row was left out for missing values: {labels}.",
        "{count} of the {rows} rows ({share}) were left out for missing values: {labels}.",
        None,
    ),
    "incomplete_labels": ("That row is {labels}.", "Those rows are {labels}.", None),
    "latest_row": ("The latest period, {date}, is among them.", None, None),
    "latest_rows": (
        "The latest period, {date}, lost one of its {rows} rows.",
        "The latest period, {date}, lost {count} of its {rows} rows.",
        None,
    ),
    "strata": (
        "The sample was drawn within one stratum of {column}.",
        "The sample was drawn within {count} strata, by {column}, and the intervals allow for it.",
        None,
    ),
    "zero_weights": (
        "One row was left out because its {column} is zero.",
        "{count} rows were left out because their {column} is zero.",
        None,
    ),
    "decimal_comma": (
        "Commas were read as decimal marks.",
        None,
        "If they are not, give {o_decimal}.",
    ),
    "thousands": ("Marks between the thousands were removed in {columns}.", None, None),
    "symbols": (
        "Signs and units beside the numbers were removed in {columns}, and the numbers kept as "
        "they are written.",
        None,
        None,
    ),
    "answers": ("Yes was read as 1 and No as 0 in {columns}.", None, None),
    "flags": (
        "One figure has a flag, such as “estimated” or “provisional”, and was used as it stands.",
        "{count} figures have flags, such as “estimated” or “provisional”, and were used as they "
        "stand.",
        None,
    ),
    "labelled_values": (
        "{columns} has labelled values, whose codes were analysed as numbers.",
        "{columns} have labelled values, whose codes were analysed as numbers.",
        "If a code stands for no answer, list it in {o_missing_values}.",
    ),
}
