package dev.unfurl.engine.duckdb;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The files that a statement names. They are its parameters, so that requests can share one prepared statement. */
final class FileParameters {
    private final List<String> paths = new ArrayList<>();

    /** Returns the SQL that stands for the file. */
    String add(Path file) {
        paths.add(file.toString());
        return "$" + paths.size();
    }

    List<String> all() {
        return paths;
    }
}
