//! The part of the release table that concerns built-in kinds: the defaults of feature gates, under upstream's names,
//! and changes of rules or wording. A gate that has one default in every supported release needs no row.

use super::availability::{Availability, availability};

/// The release table's entry for one [`Feature`].
#[derive(Debug, Clone, Copy)]
pub struct FeatureSpec {
    /// The name of the feature gate, or a name in the same style.
    pub name: &'static str,
    /// A one-line description of the change.
    pub summary: &'static str,
    pub(super) availability: Availability,
}

/// Row syntax: `Variant RANGES "summary";`, with the same `RANGES` of Kubernetes versions as a capability.
macro_rules! features {
    ($($variant:ident $(($minor:literal, $patch:literal) $(until $until:tt)?),+ $summary:literal;)*) => {
        /// A behavior of built-in kinds that only some releases have.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Feature {
            $(#[doc = $summary] $variant,)*
        }

        impl Feature {
            /// Every feature, in the table's order.
            pub const ALL: &[Feature] = &[$(Feature::$variant),*];

            /// Returns this feature's entry in the release table.
            pub const fn spec(self) -> FeatureSpec {
                match self {
                    $(Feature::$variant => FeatureSpec {
                        name: stringify!($variant),
                        summary: $summary,
                        availability: availability!($(($minor, $patch) $(until $until)?),+),
                    },)*
                }
            }
        }
    };
}

features! {
    // Shared by all kinds
    EmbeddedStructInErrors (35, 0) "The field path in a decoding error includes the names of embedded Go structs";
    IpWarnings (33, 0) "An IP address or CIDR in a non-standard form gets a warning";
    StrictIPCIDRValidation (36, 0) "An IP address or CIDR may not have leading zeros, be IPv4-mapped, or set host bits";

    // Admission
    PodSecurityAppArmorFields (30, 0) "Pod Security checks `appArmorProfile`, and words its AppArmor error differently";
    PodSecurity131 (31, 0) "Pod Security allows the SELinux type `container_engine_t`";
    PodSecurity132 (32, 0) "Pod Security allows the sysctls `net.ipv4.tcp_rmem` and `net.ipv4.tcp_wmem`";
    PodSecurity134 (34, 0) "Pod Security forbids `host` in probes and lifecycle handlers";
    PodSecurity135 (35, 0) "Pod Security allows root, and at the baseline any `procMount`, in a user namespace";
    PodSecurity137 (37, 0) "Pod Security allows the sysctls `net.ipv4.tcp_slow_start_after_idle` and `net.ipv4.tcp_notsent_lowat`";
    StrictCostEnforcementForVAP (32, 0) "A policy's calls to Kubernetes' CEL libraries cost as much as a CRD rule's";
    OmittedCreationTimestamp (34, 0) "A policy sees no `creationTimestamp` in a template's metadata, instead of null";
    ReflectedPolicyVariables (37, 0) "In a policy, comparing a built-in map or list with another type is an error, and a JSON patch may fail to copy one";

    // Pods and workloads
    PodLifecycleSleepAction (30, 0) "A lifecycle handler may have `sleep`";
    AppArmorFields (30, 0) "AppArmor annotations are deprecated, and a new Pod's annotations and fields are synchronized";
    LocalTokenPath (30, 0) "The path of a projected service account token must be relative";
    IndexedHostAliasErrors (30, 0) "An error in `hostAliases` has an index, and an invalid IP address in a pod gets examples";
    HiddenEnvApplyWarning (30, 0) "The warning on a repeated environment variable mentions apply";
    MatchLabelKeysInPodAffinity (31, 0) "A pod affinity term may have `matchLabelKeys` and `mismatchLabelKeys`";
    RecursiveReadOnlyMounts (31, 0) "A volume mount may have `recursiveReadOnly`";
    JobSuccessPolicy (31, 0) "A Job may have `successPolicy`";
    ProjectionSourceWording (31, 0) "The error for several types in one projection says `per source`";
    ControllerRevisionObjectData (31, 0) "The `data` of a ControllerRevision must be an object";
    RelaxedEnvironmentVariableValidation (32, 0) "An environment variable's name may be any printable ASCII without `=`";
    JobManagedBy (32, 0) "A Job may have `managedBy`";
    PodResizeSubresource (32, 0) "A Pod update no longer reports a changed QoS class";
    OverlappingPathWarnings (32, 0) "Overlapping paths in a volume, and an empty projection, get a warning";
    TolerationValueEcho (32, 0) "The error for a value with the operator `Exists` prints the value, not the toleration";
    SleepZeroGateHint (32, 0) until (33, 0) "The error for a sleep of zero seconds names a feature gate";
    PodLifecycleSleepActionAllowZero (33, 0) "A lifecycle handler may sleep for zero seconds";
    UserNamespacesSupport (33, 0) "A pod may have `hostUsers`";
    ProcMountType (33, 0) "A container's `procMount` may differ from `Default`";
    InPlacePodVerticalScaling (33, 0) "A container may have `resizePolicy`";
    SupplementalGroupsPolicy (33, 0) "A pod may have `supplementalGroupsPolicy`";
    SELinuxChangePolicy (33, 0) "A pod may have `seLinuxChangePolicy`";
    RelaxedDNSSearchValidation (33, 0) "A DNS search domain may be `.` or contain underscores";
    NodeAffinityLabelValues (33, 0) "Label values are validated in a pod's required node affinity, and get a warning in its preferred one";
    DuplicatePortNameWarning (33, 0) "A port name that two containers share gets a warning";
    GitRepoDisabledWarning (33, 0) "The warning on a `gitRepo` volume says that it is disabled";
    PodGeneration (33, 0) "A Pod has `metadata.generation`";
    StatefulSetServiceName (33, 0) "A new StatefulSet's `serviceName` must be a DNS label";
    MutableRevisionHistoryLimit (33, 0) "A StatefulSet's `revisionHistoryLimit` may change, and gets a warning if negative";
    DynamicResourceAllocation (34, 0) "A pod may have `resourceClaims`, and a container `resources.claims`";
    PodLevelResources (34, 0) "A pod may have `resources`";
    MatchLabelKeysInPodTopologySpreadSelectorMerge (34, 0) "A new Pod's `matchLabelKeys` are merged into the selector of its topology spread constraint";
    AppArmorFieldsOnly (34, 0) "AppArmor fields are no longer copied to annotations, and a template's annotation that differs from the pod's profile gets a warning";
    HostUsersVolumeDevices (34, 0) "`hostUsers: false` excludes `volumeDevices`, and its errors are reworded";
    SearchDomainPatternWording (34, 0) "The error for a DNS search domain prints the pattern that allows underscores";
    ContainerRestartPolicyDropped (34, 0) until (35, 0) "A container's `restartPolicy` is dropped, unless it makes an init container a sidecar";
    StatefulSetTemplateValidation (34, 0) "A StatefulSet's pod spec and volume claim templates are validated";
    SingleAppsUpdateValidation (34, 0) "An update of a DaemonSet or ReplicaSet is validated once, not twice";
    JobTemplateConditionDefault (34, 0) "The `status` of a pod failure policy's condition defaults to `True` in a CronJob too";
    ContainerRestartRules (35, 0) "Any container may have `restartPolicy` and `restartPolicyRules`";
    EnvFiles (35, 0) "An environment variable may have `fileKeyRef`";
    HostnameOverride (35, 0) "A pod may have `hostnameOverride`";
    ImageVolumeDropped (31, 0) until (35, 0) "An image volume is dropped, with its mounts";
    TolerationComparisonWording (35, 0) "The error for the toleration operators `Lt` and `Gt` lists them as supported";
    EmptyCsiDriverNameOnce (35, 0) "An empty CSI driver name is reported once";
    DeclarativeReplicationController (35, 0) "A ReplicationController's `generateName` is not validated, and an update is validated once";
    CronPanicRecovery (35, 0) "A schedule with only a time zone is rejected; earlier servers panic on it";
    RestartAllContainersOnContainerExits (36, 0) "A restart rule may restart all containers, and a sidecar may have restart rules";
    RestartRuleCountWording (36, 0) "Too many restart rules or exit codes are reported as `Too many`, not `Too long`";
    InitContainerResizeRestart (36, 0) "Only a sidecar among init containers may restart on a resize, and the error for a pod that never restarts is reworded";
    MutablePodResourcesForSuspendedJobs (36, 0) "The container resources of a suspended Job may change";
    ClusterTrustBundleProjection (37, 0) "A projected volume may have `clusterTrustBundle`";
    PodCertificateRequest (37, 0) "A projected volume may have `podCertificate`";
    SELinuxMount (37, 0) "`seLinuxChangePolicy` may be `MountOption`";
    PodLevelResourcesFixDefaulting (37, 0) "Pod-level resources are defaulted only on creation, limits included";
    MaxUnavailableStatefulSet (37, 0) "A StatefulSet's rolling update may have `maxUnavailable`";
    TemplateImageVolumeReference (37, 0) "An image volume needs a `reference` in a pod template too";
    ShareProcessNamespacePath (37, 0) "The error for `shareProcessNamespace` is no longer reported under `securityContext`";
    SysAdminRatcheting (37, 0) "An update may combine `CAP_SYS_ADMIN` with `allowPrivilegeEscalation: false` if the stored pod adds that capability";
    StatefulSetImmutableFields (37, 0) "Each immutable field of a StatefulSet has its own error";
    SingleJobUpdateValidation (37, 0) "An update of a Job is validated once, not twice";

    // Other kinds of the core group
    UnifiedDiffs (34, 0) "The error for a changed immutable struct has a unified diff of JSON, not go-cmp's report";
    InternalTypes130 (30, 0) "Structs that messages print have the fields of 1.30";
    InternalTypes131 (31, 0) "Structs that messages print have the fields of 1.31";
    InternalTypes132 (32, 0) "Structs that messages print have the fields of 1.32";
    InternalTypes133 (33, 0) "Structs that messages print have the fields of 1.33";
    InternalTypes134 (34, 0) "Structs that messages print have the fields of 1.34";
    InternalTypes135 (35, 0) "Structs that messages print have the fields of 1.35";
    InternalTypes136 (36, 0) "Structs that messages print have the fields of 1.36";
    InternalTypes137 (37, 0) "Structs that messages print have the fields of 1.37";
    CidrValueErrors (30, 0) "Each invalid CIDR gets its own error, which says `must be a valid CIDR value`";
    UpdatesValidatedOnce (35, 0) "An update of a claim, an RBAC object or a volume's class or attachment reports each error once";
    DeclarativeValidationBeta (37, 0) "Declarative validation replaces some handwritten errors, and prints no value for an immutable field";
    UnallocatedNodePortsReleased (30, 0) "An update does not keep the node ports of a Service with `allocateLoadBalancerNodePorts: false`";
    ServiceTrafficDistribution (31, 0) "A Service keeps `trafficDistribution`";
    StoredClusterIpsTolerated (33, 0) "An update does not validate an item of `clusterIPs` that is already stored, even `None`";
    KubeletPortExposure (33, 0) "A LoadBalancer Service may expose port 10250";
    PreferSameTrafficDistribution (34, 0) "`trafficDistribution` may be `PreferSameZone` or `PreferSameNode`, and an EndpointSlice keeps `forNodes`";
    ServiceNameValidatedOnCreate (34, 0) "An update of a Service does not repeat the checks of a new Service's metadata";
    HeadlessServiceWarnings (34, 0) "A field that a headless Service ignores gets a warning";
    PreferCloseWarning (35, 0) "`trafficDistribution: PreferClose` gets a warning";
    ExternalIpsWarning (36, 0) "A Service's `externalIPs` get a deprecation warning";
    RelaxedServiceNameValidation (36, 0) "A Service's name may start with a digit";
    MountableSecretsWarning (32, 0) "A ServiceAccount's `enforce-mountable-secrets` annotation gets a warning";
    MoreDeprecatedNodeLabels (31, 0) "`node-role.kubernetes.io/master` and two more node labels get a warning";
    DuplicatePodCidrErrors (29, 0) until (33, 0) "A repeated pod CIDR of a Node gets a Duplicate error";
    NodeDeclaredFeatures (36, 0) "A Node keeps `status.declaredFeatures`";
    ProviderIdWording (37, 0) "A Node's `providerID` `cannot be modified once set`";
    RecyclePolicyWarning (30, 0) "The reclaim policy `Recycle` gets a warning";
    MountOptionsWarning (31, 0) "A PersistentVolume's `mount-options` annotation gets a warning";
    VolumeAttributesClassDropped (31, 0) until (34, 0) "A PersistentVolume's `volumeAttributesClassName` is dropped";
    VolumeAttributesClass (34, 0) "Volumes and claims keep and validate `volumeAttributesClassName`";
    RecoverVolumeExpansionFailure (32, 0) "A claim's request may shrink, as long as it exceeds the claim's capacity";
    VolumeAffinityLabelValues (33, 0) "The values in a PersistentVolume's node affinity must be label values";
    ScopeOperatorWording (31, 0) "The error for a quota scope's operator says `Exists`, not `Exist`";
    VolumeAttributesClassScope (33, 0) "A ResourceQuota may have the scope `VolumeAttributesClass`";
    QuotaRequestWarning (35, 0) "A ResourceQuota whose requests exceed its limits gets a warning";

    // Networking and discovery
    EndpointSliceIpValidation (33, 0) "An EndpointSlice's addresses get the common IP errors, and IPv6 addresses must be canonical";
    NetworkPolicyValidatedOnce (36, 0) "An update of a NetworkPolicy reports each error once";
    EndPortValue (37, 0) "The error for an `endPort` below `port` prints `endPort`";

    // RBAC, policy, autoscaling, storage, scheduling, node and coordination
    RoleRefImmutableWording (37, 0) "The error for a changed `roleRef` says `field is immutable`";
    HpaApiVersionValidation (34, 0) "The `apiVersion` of an autoscaler's target must parse, and name a group";
    HpaToleranceAnnotations (33, 0) "An autoscaler's `scale-up-tolerance` and `scale-down-tolerance` annotations are dropped";
    HPAConfigurableTolerance (35, 0) "An autoscaler's scaling rules keep `tolerance`";
    HpaMaxReplicasRequired (36, 0) "An autoscaler's `maxReplicas` of 0 is a Required error";
    HpaOptionalObjectValue (36, 0) "An object metric in an autoscaler's `metrics` annotation needs no `targetValue` beside `averageValue`";
    HPAScaleToZero (37, 0) "An autoscaler's `minReplicas` may be 0";
    MutableCsiDriverFields (30, 0) "A CSIDriver's `fsGroupPolicy` and `podInfoOnMount` may change";
    CsiNodeDriversPath (33, 0) "The error for a changed driver of a CSINode is at `spec.drivers`";
    MutableCSINodeAllocatableCount (35, 0) "A CSINode's `allocatable` may change, and a CSIDriver keeps `nodeAllocatableUpdatePeriodSeconds`";
    CsiNodeValidatedOnce (36, 0) "An update of a CSINode reports each error once";
    AttacherValidatedOnce (36, 0) "A VolumeAttachment's `attacher` is validated once, on updates too";
    StorageClassImmutableWording (36, 0) "The error for a changed field of a StorageClass says `field is immutable`";
    CSIServiceAccountTokenSecrets (35, 0) "A CSIDriver with `tokenRequests` and no `serviceAccountTokenInSecrets` gets a warning";
    VolumeLimitScaling (37, 0) "A CSIDriver keeps `preventPodSchedulingIfMissing`";
    RuntimeClassTolerationsPath (35, 0) "The path of a RuntimeClass's toleration no longer repeats `tolerations`";
    RuntimeClassHandlerRequired (36, 0) "A RuntimeClass without a `handler` is a Required error";

    // Extension points, flow control, certificates and device resources
    CelResultTypeInErrors (32, 0) "The error for an admission expression of the wrong type names its type";
    MatchResourcesSpelling (32, 0) "The path of an error in a binding's `matchResources` is no longer misspelled as `matchResouces`";
    StaticConfigWarning (36, 0) "An admission configuration whose name ends in `.static.k8s.io` gets a warning";
    ManifestBasedAdmissionControlConfig (37, 0) "The name of a new admission configuration may not end in `.static.k8s.io`";
    ExcludeAdmissionWebhookVirtualResources (37, 0) "A webhook rule for token or access reviews gets a warning";
    ZeroConcurrencyShares (30, 0) "A new PriorityLevelConfiguration may have zero `nominalConcurrencyShares`";
    PriorityLevelTypeRequired (36, 0) "An empty `type` in a PriorityLevelConfiguration is reported as required, not as unsupported";
    DeviceValidationOrder (35, 0) "Device resources stop at an oversized list or an ambiguous request, and an update skips an immutable spec";
    ClaimFieldsDropped (35, 0) "A claim's `tolerations` and `distinctAttribute` are dropped while their feature gates are off";
    DeviceTaintEffectNone (35, 0) "A device taint or toleration may have the effect `None`";
    DeviceMapKeyPaths (36, 0) "An invalid name of a device attribute, capacity or counter is reported at its map";
    DRAConsumableCapacity (36, 0) "Devices may allow multiple allocations, and claims may request capacity and distinct attributes";
    DRADeviceBindingConditions (36, 0) "A device's binding conditions are kept";
    DRADeviceTaints (36, 0) "A device's taints are kept";
    DRAExtendedResource (36, 0) "A DeviceClass's `extendedResourceName` is kept";
    DRAPartitionableDevices (36, 0) "A ResourceSlice's shared counters and per-device node selection are kept";
    DeviceCapacityRatcheting (37, 0) "An update does not validate a device's unchanged capacity";
    CapacityRangeBounds (37, 0) "A device capacity's range needs a positive `step` and non-negative bounds, and a default outside it is reported at `default`";
}
