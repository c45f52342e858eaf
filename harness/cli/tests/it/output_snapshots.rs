//! Snapshots of every command's help and every output format. Update them with `INSTA_UPDATE=always`, and review the diff.

use insta::assert_snapshot;

use crate::repository::TestRepository;
use crate::stored_formats::copy_format1_files;
use crate::support::{CommandOutput, TestDirectory};

fn capture_help(command: &str) -> String {
    CommandOutput::from_command(TestDirectory::new().build_command(&format!("{command} --help")).env("COLUMNS", "110"))
        .assert_exit_code(0)
        .stdout
}

#[test]
fn help_of_every_command_is_unchanged() {
    let overview = capture_help("");
    assert_snapshot!("help", overview);
    let command_lines = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = command_lines.map_while(|line| line.split_whitespace().next());
    for command in commands.filter(|command| *command != "help") {
        assert_snapshot!(format!("help-{command}"), capture_help(command));
    }
}

#[test]
fn every_report_format_is_unchanged() {
    let directory = copy_format1_files();
    for format in ["table", "json", "junit", "sarif", "github", "markdown", "html"] {
        let output =
            directory.run_command(&format!("check widgets.yaml --k8s 1.31,1.34 -o {format}")).assert_exit_code(1);
        let lines = output.stdout.lines().map(|line| mask_attribute(line, "timestamp"));
        assert_snapshot!(format!("check-{format}"), lines.collect::<Vec<_>>().join("\n"));
    }
}

#[test]
fn output_of_the_other_offline_commands_is_unchanged() {
    let directory = copy_format1_files();
    for (name, arguments) in [
        ("cost-table", "cost widgets.yaml --k8s 1.33,1.34"),
        ("cost-json", "cost widgets.yaml --k8s 1.33,1.34 -o json"),
        ("explain", "explain"),
        ("plan", "plan --k8s 1.30,1.34 --shards 3"),
        ("versions-table", "versions"),
        ("versions-json", "versions -o json"),
    ] {
        assert_snapshot!(name, directory.run_command(arguments).assert_exit_code(0).stdout);
    }
}

#[test]
fn every_bisect_format_is_unchanged() {
    let manifests = copy_format1_files().read_file("widgets.yaml");
    let repository = TestRepository::new();
    repository.write_file("widgets.yaml", &manifests.replace("maximum: 5", "maximum: 9")).commit_all("good");
    repository.write_file("widgets.yaml", &manifests).commit_all("bad");
    for format in ["text", "json", "junit"] {
        let mut output =
            repository.run_command(&format!("bisect --good good --k8s 1.34.3 widgets.yaml -o {format}")).stdout;
        for (tag, field) in ["good", "bad"].into_iter().flat_map(|tag| ["%H", "%aI", "%as"].map(|field| (tag, field))) {
            let value = repository.run_git(&format!("show --no-patch --format={field} {tag}"));
            let placeholder = if field == "%H" { format!("[{tag}]") } else { "[date]".to_owned() };
            output = output.replace(&value, &placeholder).replace(&value[..value.len().min(10)], &placeholder);
        }
        assert_snapshot!(format!("bisect-{format}"), mask_attribute(&output, "timestamp"));
    }
}

/// Removes the value of every XML attribute called `name`.
pub fn mask_attribute(xml: &str, name: &str) -> String {
    let opening = format!(" {name}=\"");
    let mut parts = xml.split(&opening);
    let head = parts.next().unwrap_or_default().to_owned();
    parts.fold(head, |masked, part| masked + &opening + &part[part.find('"').unwrap()..])
}
