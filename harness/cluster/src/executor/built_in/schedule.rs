//! Runs sequences of built-in objects concurrently where neither can observe the other's objects.

use crdmatrix_core::ObjectView;
use crdmatrix_engine::DocumentIndex;
use crdmatrix_engine::plan::RequestGroup;
use crdmatrix_validator::Mode;
use foldhash::{HashMap, HashSet};
use futures::{StreamExt, TryStreamExt, stream};

use super::kinds::StorageEffect;
use super::sequence::{is_configuration, send_sequence};
use crate::Result;
use crate::executor::admission::leave_scope;
use crate::executor::context::ExecutionContext;

const MAX_CONCURRENT_SEQUENCES: usize = 6;

type SequenceQueue<'a> = Vec<(Mode, &'a [DocumentIndex])>;

/// What a sequence needs exclusive access to.
#[derive(PartialEq, Eq, Hash)]
enum Reservation<'a> {
    Object { kind: &'a str, name: &'a str },
    ServiceNetwork,
    AdmissionScope,
    Server,
}

/// Executes the object sequences of `groups`, which have no CRDs.
pub(in crate::executor) async fn execute_groups(
    context: &ExecutionContext<'_>,
    groups: &[&RequestGroup],
) -> Result<()> {
    let mut queues: HashMap<Reservation, SequenceQueue> = HashMap::default();
    for group in groups {
        for sequence in &group.object_sequences {
            let reservation = if context.has_scope(sequence) {
                Reservation::AdmissionScope
            } else {
                find_reservation(context, sequence)
            };
            queues.entry(reservation).or_default().push((group.mode, sequence));
        }
    }
    // These run last, because admission plugins read from caches that can outlast a deletion.
    let exclusive_queue = queues.remove(&Reservation::Server).unwrap_or_default();
    let scoped_queue = queues.remove(&Reservation::AdmissionScope).unwrap_or_default();
    let executions = stream::iter(queues.into_values()).map(|queue| execute_queue(context, queue));
    executions.buffer_unordered(MAX_CONCURRENT_SEQUENCES).try_collect::<()>().await?;
    execute_scoped_queue(context, scoped_queue).await?;
    leave_scope(context.api).await?;
    execute_queue(context, exclusive_queue).await?;
    leave_scope(context.api).await
}

/// Executes the sequences in batches that share a scope and a namespace, so that no request changes the scope of another.
async fn execute_scoped_queue(context: &ExecutionContext<'_>, mut queue: SequenceQueue<'_>) -> Result<()> {
    let get_batch_key = |&(_, sequence): &(Mode, &[DocumentIndex])| {
        let namespace = sequence.first().map(|&index| ObjectView(context.get_object(index)).request_namespace());
        (context.get_first_scope(sequence), namespace)
    };
    queue.sort_by_key(get_batch_key);
    for batch in queue.chunk_by(|left, right| get_batch_key(left) == get_batch_key(right)) {
        let mut reservations = HashSet::default();
        let (concurrent, serial): (SequenceQueue, _) = batch.iter().partition(|(_, sequence)| {
            let reservation = find_reservation(context, sequence);
            let get_scope_index = |&index: &DocumentIndex| context.plan.documents[index].admission_scope;
            sequence.array_windows().all(|[left, right]| get_scope_index(left) == get_scope_index(right))
                && !is_configuration(context, sequence)
                && matches!(reservation, Reservation::Object { .. })
                && reservations.insert(reservation)
        });
        let executions = stream::iter(concurrent).map(|(mode, sequence)| send_sequence(context, mode, sequence));
        for runner in executions.buffer_unordered(MAX_CONCURRENT_SEQUENCES).try_collect::<Vec<_>>().await? {
            runner.clean_up().await?;
        }
        execute_queue(context, serial).await?;
    }
    Ok(())
}

async fn execute_queue(context: &ExecutionContext<'_>, queue: SequenceQueue<'_>) -> Result<()> {
    for (mode, sequence) in queue {
        send_sequence(context, mode, sequence).await?.clean_up().await?;
    }
    Ok(())
}

/// Returns what `sequence` needs exclusive access to, apart from its admission scope.
fn find_reservation<'a>(context: &ExecutionContext<'a>, sequence: &[DocumentIndex]) -> Reservation<'a> {
    let mut reservations = sequence.iter().map(|&index| {
        let object = context.get_object(index);
        match StorageEffect::from_object(object) {
            StorageEffect::Admission => Reservation::Server,
            StorageEffect::ServiceNetwork => Reservation::ServiceNetwork,
            StorageEffect::None | StorageEffect::Unsafe => {
                Reservation::Object { kind: ObjectView(object).kind(), name: ObjectView(object).name() }
            }
        }
    });
    match reservations.next() {
        Some(first) if reservations.all(|other| other == first) => first,
        _ => Reservation::Server,
    }
}
