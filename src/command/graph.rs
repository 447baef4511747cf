//! `surmise graph`

use std::path::PathBuf;

use super::common::destination;
use super::failure::Failure;
use super::inquiry::Input;
use crate::explain::graph::Filter;
use crate::ipo::Registry;
use crate::{Driver, write_page};

#[derive(clap::Args)]
pub struct Args {
    /// The output, ending in .dot, .json or .html; - for the standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// The format, whatever the name of the output [default: dot on the standard output]
    #[arg(long)]
    format: Option<Format>,
    /// Draw the optimistic call graph, and not the graph of facts
    #[arg(long, alias = "call-graph", conflicts_with = "attributes")]
    calls: bool,
    /// Keep what is near this function; may be repeated
    #[arg(long, value_name = "@FUNCTION")]
    around: Vec<String>,
    /// How many edges away from --around is near
    #[arg(long, value_name = "N", default_value = "2", requires = "around")]
    distance: usize,
    /// Keep only what belongs to this function; may be repeated
    #[arg(long = "function", value_name = "@FUNCTION")]
    functions: Vec<String>,
    /// Keep only the facts of this attribute; may be repeated, or a list with commas
    #[arg(long = "attribute", value_name = "NAME", value_delimiter = ',')]
    attributes: Vec<String>,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Dot,
    Json,
    Html,
}

impl Args {
    fn format(&self) -> Result<Format, Failure> {
        match (self.format, self.output.extension().and_then(|extension| extension.to_str())) {
            (Some(format), _) => Ok(format),
            (_, None | Some("dot" | "gv")) => Ok(Format::Dot),
            (_, Some("json")) => Ok(Format::Json),
            (_, Some("html" | "htm")) => Ok(Format::Html),
            (_, Some(other)) => {
                Err(Failure::Usage(format!("a graph is .dot, .json or .html, not .{other}; or give --format")))
            }
        }
    }
}

pub fn run(args: &Args, registry: &Registry) -> Result<(), Failure> {
    args.input.drive(|driver| graph(driver, args, registry))
}

fn graph(driver: &mut Driver, args: &Args, registry: &Registry) -> Result<(), Failure> {
    let format = args.format()?;
    let typed: Vec<_> = args.around.iter().chain(&args.functions).map(String::as_str).collect();
    let inquiry = args.input.open(driver, registry, &typed, None)?;
    inquiry.notes.iter().for_each(|note| driver.log += &format!("note: {note}\n"));
    let mut around = inquiry.funcs.clone();
    let functions = around.split_off(args.around.len());
    let filter = Filter { functions, attributes: args.attributes.clone(), around, distance: args.distance };

    let mut explainer = inquiry.explainer(driver);
    let draw = |_: &mut _| if args.calls { Ok(explainer.call_graph(&filter)) } else { explainer.fact_graph(&filter) };
    let graph = driver.cx.phase("draw", draw)?;
    let written = driver.cx.phase("output", |_| {
        destination(&args.output).write(|out| match format {
            Format::Dot => graph.write_dot(out),
            Format::Json => graph.write_json(out),
            Format::Html => write_page(&serde_json::to_vec(&graph)?, out),
        })
    });
    Ok(written?)
}
