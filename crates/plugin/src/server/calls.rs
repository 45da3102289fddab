//! One function per call: decode, ask the provider, encode.

use crate::wire::{self, Shape, messages as m};
use crate::{Accepts, ApplyRequest, Kind, MoveRequest, Outcome, PlanRequest, Provider, Stored};
use gkeform_value::{Diagnostic, Schema, Value};
use std::{collections::BTreeMap, time::SystemTime};
use tokio_util::sync::CancellationToken;

type Result<T> = std::result::Result<T, Diagnostic>;

const CAPABILITIES: Option<m::Capabilities> = Some(m::Capabilities {
    plan_destroy: true,
    get_provider_schema_optional: true,
    move_resource_state: true,
});

/// Translates the values of one type.
struct Codec<'a>(Shape<'a>);

impl<'a> Codec<'a> {
    fn of(provider: &'a dyn Provider, kind: Kind, name: &str) -> Result<Self> {
        schema(provider, kind, name).map(|schema| Self(Shape::Block(&schema.block)))
    }

    fn decode(&self, value: Option<m::DynamicValue>) -> Result<Value> {
        wire::decode(&value.unwrap_or_default().msgpack, self.0).map_err(unreadable)
    }

    fn encode(&self, value: &Value, problems: &mut Vec<Diagnostic>) -> Option<m::DynamicValue> {
        let (msgpack, mismatches) = wire::encode(value, self.0);
        let bug = |mismatch| Diagnostic::bug(format_args!("In its reply, {mismatch}."));
        problems.extend(mismatches.iter().map(bug));
        Some(m::DynamicValue { msgpack })
    }

    fn reply(&self, Outcome { mut state, private, mut diagnostics }: Outcome) -> m::StateReply {
        state.drop_unknowns();
        let state = self.encode(&state, &mut diagnostics);
        m::StateReply { state, private, diagnostics: convert(diagnostics), identity: Vec::new() }
    }
}

fn unreadable(mismatch: wire::Mismatch) -> Diagnostic {
    Diagnostic::error("The provider cannot read a value from Terraform or OpenTofu")
        .detail(format!("In the request, {mismatch}."))
}

fn schema<'a>(provider: &'a dyn Provider, kind: Kind, name: &str) -> Result<&'a Schema> {
    provider.schema(kind, name).ok_or_else(|| {
        Diagnostic::error(format!("This provider does not serve `{name}`"))
            .detail(format!("It serves {}.", provider.type_names(kind).join(", ")))
    })
}

fn convert<T: Into<U>, U>(items: Vec<T>) -> Vec<U> {
    items.into_iter().map(Into::into).collect()
}

fn stored_state(provider: &dyn Provider, name: &str, raw: Option<m::RawState>) -> Result<Value> {
    let block = &schema(provider, Kind::Resource, name)?.block;
    wire::state_from_json(&raw.unwrap_or_default().json, block).map_err(|mismatch| {
        Diagnostic::error(format!("The stored state of a `{name}` cannot be read")).detail(format!(
            "In the state, {mismatch}. Restore the state from a backup, or remove this resource \
             with `state rm` and import it again."
        ))
    })
}

fn timestamp(time: SystemTime) -> m::Timestamp {
    let since_epoch = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    m::Timestamp { seconds: since_epoch.as_secs() as i64 }
}

fn function_table(provider: &dyn Provider) -> BTreeMap<String, m::Function> {
    provider.functions().iter().map(|function| (function.name.into(), function.into())).collect()
}

pub async fn metadata(provider: &dyn Provider, _: m::Empty) -> Result<m::MetadataReply> {
    let named = |name: &str| m::Named { name: name.into() };
    let names = |kind| provider.type_names(kind).into_iter().map(named).collect();
    Ok(m::MetadataReply {
        capabilities: CAPABILITIES,
        diagnostics: Vec::new(),
        data_sources: names(Kind::DataSource),
        resources: names(Kind::Resource),
        functions: provider.functions().iter().map(|function| named(function.name)).collect(),
        ephemerals: names(Kind::Ephemeral),
    })
}

pub async fn schemas(provider: &dyn Provider, _: m::Empty) -> Result<m::SchemaReply> {
    let all = |kind| {
        let entry = |name: &str| Ok((name.into(), schema(provider, kind, name)?.into()));
        provider.type_names(kind).into_iter().map(entry).collect::<Result<_>>()
    };
    Ok(m::SchemaReply {
        provider: Some(provider.config_schema().into()),
        resources: all(Kind::Resource)?,
        data_sources: all(Kind::DataSource)?,
        ephemerals: all(Kind::Ephemeral)?,
        provider_meta: Some((&provider.meta_schema()).into()),
        functions: function_table(provider),
        capabilities: CAPABILITIES,
        diagnostics: Vec::new(),
    })
}

pub async fn functions(provider: &dyn Provider, _: m::Empty) -> Result<m::FunctionsReply> {
    Ok(m::FunctionsReply { functions: function_table(provider), diagnostics: Vec::new() })
}

pub async fn call_function(provider: &dyn Provider, call: m::CallRequest) -> Result<m::CallReply> {
    let function = provider
        .functions()
        .into_iter()
        .find(|f| f.name == call.name && f.parameters.len() == call.arguments.len())
        .ok_or_else(|| Diagnostic::error("No such function").detail(&call.name))?;
    let arguments = (function.parameters.iter().zip(call.arguments))
        .map(|(parameter, argument)| match &parameter.accepts {
            Accepts::Value(ty) => Codec(ty.into()).decode(Some(argument)),
            Accepts::AnyValue => wire::decode_untyped(&argument.msgpack).map_err(unreadable),
            Accepts::AnyType => wire::decode_type(&argument.msgpack).map_err(unreadable),
        })
        .collect::<Result<Vec<_>>>()?;
    match provider.call(&call.name, &arguments) {
        Ok(value) => {
            let mut problems = Vec::new();
            let result = Codec((&function.returns).into()).encode(&value, &mut problems);
            problems.pop().map_or(Ok(m::CallReply { result, error: None }), Err)
        }
        Err(error) => {
            let argument = error.argument.map(Into::into);
            let error = Some(m::FunctionError { text: error.text, argument });
            Ok(m::CallReply { result: None, error })
        }
    }
}

pub async fn validate_provider(
    provider: &dyn Provider,
    request: m::ValidateProviderRequest,
) -> Result<m::StateReply> {
    let config = Codec(Shape::Block(&provider.config_schema().block)).decode(request.config)?;
    let diagnostics = convert(provider.validate_config(&config));
    Ok(m::StateReply { diagnostics, ..Default::default() })
}

pub async fn configure(
    provider: &dyn Provider,
    request: m::ConfigureRequest,
    stop: CancellationToken,
) -> Result<m::DiagnosticsReply> {
    let config = Codec(Shape::Block(&provider.config_schema().block)).decode(request.config)?;
    Ok(m::DiagnosticsReply { diagnostics: convert(provider.configure(config, stop)) })
}

pub async fn validate(
    provider: &dyn Provider,
    request: m::ConfigRequest,
    kind: Kind,
) -> Result<m::DiagnosticsReply> {
    let config = Codec::of(provider, kind, &request.type_name)?.decode(request.config)?;
    let diagnostics = convert(provider.validate(kind, &request.type_name, &config));
    Ok(m::DiagnosticsReply { diagnostics })
}

pub async fn upgrade(provider: &dyn Provider, request: m::UpgradeRequest) -> Result<m::StateReply> {
    let name = &request.type_name;
    let state = stored_state(provider, name, request.state)?;
    Ok(Codec::of(provider, Kind::Resource, name)?.reply(provider.upgrade(
        name,
        request.version,
        state,
    )))
}

pub async fn move_state(provider: &dyn Provider, request: m::MoveRequest) -> Result<m::StateReply> {
    let m::MoveRequest { source_provider, source_type, source_version, state, type_name, private } =
        request;
    let stored = Stored { state: stored_state(provider, &type_name, state)?, private };
    let request = MoveRequest { source_provider, source_type, source_version, stored };
    let codec = Codec::of(provider, Kind::Resource, &type_name)?;
    Ok(codec.reply(provider.move_state(&type_name, request)))
}

pub async fn read(provider: &dyn Provider, request: m::ReadRequest) -> Result<m::StateReply> {
    let codec = Codec::of(provider, Kind::Resource, &request.type_name)?;
    let stored = Stored { state: codec.decode(request.state)?, private: request.private };
    Ok(codec.reply(provider.read(&request.type_name, stored).await))
}

pub async fn plan(provider: &dyn Provider, change: m::ChangeRequest) -> Result<m::PlanReply> {
    let codec = Codec::of(provider, Kind::Resource, &change.type_name)?;
    let request = PlanRequest {
        prior: codec.decode(change.prior)?,
        proposed: codec.decode(change.next)?,
        config: codec.decode(change.config)?,
        private: change.private,
        meta: Codec(Shape::Block(&provider.meta_schema().block)).decode(change.meta)?,
    };
    let mut plan = provider.plan(&change.type_name, request).await;
    Ok(m::PlanReply {
        identity: Vec::new(),
        state: codec.encode(&plan.state, &mut plan.diagnostics),
        requires_replace: convert(plan.requires_replace),
        private: plan.private,
        diagnostics: convert(plan.diagnostics),
        legacy_type_system: true,
    })
}

pub async fn apply(provider: &dyn Provider, change: m::ChangeRequest) -> Result<m::ApplyReply> {
    let codec = Codec::of(provider, Kind::Resource, &change.type_name)?;
    let request = ApplyRequest {
        prior: codec.decode(change.prior)?,
        planned: codec.decode(change.next)?,
        config: codec.decode(change.config)?,
        private: change.private,
        meta: Codec(Shape::Block(&provider.meta_schema().block)).decode(change.meta)?,
    };
    let outcome = provider.apply(&change.type_name, request).await;
    let m::StateReply { state, private, diagnostics, identity } = codec.reply(outcome);
    Ok(m::ApplyReply { state, private, diagnostics, legacy_type_system: true, identity })
}

pub async fn import(provider: &dyn Provider, request: m::ImportRequest) -> Result<m::ImportReply> {
    let m::ImportRequest { type_name, id, .. } = request;
    let codec = Codec::of(provider, Kind::Resource, &type_name)?;
    let outcome = provider.import(&type_name, &id).await;
    let found = !outcome.state.is_null();
    let m::StateReply { state, private, diagnostics, identity } = codec.reply(outcome);
    let imported = found.then_some(m::Imported { type_name, state, private, identity });
    Ok(m::ImportReply { imported: imported.into_iter().collect(), diagnostics })
}

pub async fn read_data(
    provider: &dyn Provider,
    request: m::ConfigRequest,
) -> Result<m::StateReply> {
    let codec = Codec::of(provider, Kind::DataSource, &request.type_name)?;
    let outcome = provider.read_data(&request.type_name, codec.decode(request.config)?).await;
    // This reply's third field is a deferral, and not private data.
    Ok(m::StateReply { private: Vec::new(), ..codec.reply(outcome) })
}

pub async fn open(provider: &dyn Provider, request: m::ConfigRequest) -> Result<m::OpenReply> {
    let codec = Codec::of(provider, Kind::Ephemeral, &request.type_name)?;
    let opened = provider.open(&request.type_name, codec.decode(request.config)?).await?;
    let mut problems = Vec::new();
    Ok(m::OpenReply {
        result: codec.encode(&opened.result, &mut problems),
        diagnostics: convert(problems),
        renew_at: opened.renewal.at.map(timestamp),
        private: opened.renewal.private,
    })
}

pub async fn renew(provider: &dyn Provider, request: m::EphemeralRequest) -> Result<m::RenewReply> {
    schema(provider, Kind::Ephemeral, &request.type_name)?;
    let renewal = provider.renew(&request.type_name, request.private).await?;
    let renew_at = renewal.at.map(timestamp);
    Ok(m::RenewReply { diagnostics: Vec::new(), renew_at, private: renewal.private })
}

pub async fn close(
    provider: &dyn Provider,
    request: m::EphemeralRequest,
) -> Result<m::DiagnosticsReply> {
    schema(provider, Kind::Ephemeral, &request.type_name)?;
    provider.close(&request.type_name, request.private).await?;
    Ok(m::DiagnosticsReply::default())
}
